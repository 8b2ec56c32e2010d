"""mrjob looks for methods named mapper and reducer, and finds neither.

Level: correct
Diagnosis: no-job-class
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def map(self, docno, line):
        for word in words(line):
            yield word, 1

    def reduce(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
