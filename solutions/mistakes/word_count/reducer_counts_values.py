"""A combiner was added, but the reducer still takes every value for a 1.

Level: correct
Diagnosis: combiner-changes-answer
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, ones):
        yield word, len(list(ones))


if __name__ == "__main__":
    WordCount.run()
