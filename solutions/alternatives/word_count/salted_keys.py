"""Two steps. The first spreads each word over two keys, so that no one reducer gets all of
"the".
"""

from collections import Counter

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

SALTS = 2


class WordCount(LineJob):
    def steps(self):
        return [
            MRStep(mapper=self.salt, combiner=self.add_up, reducer=self.unsalt),
            MRStep(reducer=self.add_up),
        ]

    def salt(self, docno, line):
        for word, count in Counter(words(line)).items():
            yield f"{word} {docno % SALTS}", count

    def unsalt(self, salted, counts):
        yield salted.split()[0], sum(counts)

    def add_up(self, key, counts):
        yield key, sum(counts)


if __name__ == "__main__":
    WordCount.run()
