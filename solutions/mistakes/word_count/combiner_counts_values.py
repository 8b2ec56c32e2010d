"""The combiner takes every value for a 1, which its own output is not.

Level: robust
Diagnosis: combiner-not-repeatable
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner(self, word, ones):
        yield word, len(list(ones))

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
