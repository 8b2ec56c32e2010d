"""NumPy is on the laptop, but not on the workers.

Level: correct
Diagnosis: forbidden-import
"""

import numpy

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, int(numpy.sum(list(counts)))

    combiner = reducer


if __name__ == "__main__":
    WordCount.run()
