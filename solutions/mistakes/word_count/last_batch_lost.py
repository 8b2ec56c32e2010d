"""The mapper yields its counts whenever it has a thousand, but never the ones left at the end.

Level: correct
Diagnosis: never-flushed
"""

from collections import Counter

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        self.counts.update(words(line))
        if len(self.counts) >= 1000:
            yield from self.counts.items()
            self.counts.clear()

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
