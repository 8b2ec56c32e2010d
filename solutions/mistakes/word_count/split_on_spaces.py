"""Splitting on white space leaves punctuation stuck to the words.

Level: correct
Diagnosis: own-tokeniser
"""

from mrdojo.job import LineJob


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in line.lower().split():
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    WordCount.run()
