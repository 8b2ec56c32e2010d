"""Adds up in the mapper, and empties its table whenever that grows large."""

from collections import Counter

from mrdojo.job import LineJob, words

MOST_WORDS = 5000


class WordCount(LineJob):
    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        self.counts.update(words(line))
        if len(self.counts) > MOST_WORDS:
            yield from self.mapper_final()

    def mapper_final(self):
        yield from self.counts.items()
        self.counts.clear()

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
