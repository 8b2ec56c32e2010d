"""The class is right, but nothing runs it.

Level: correct
Diagnosis: no-main-guard
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer
