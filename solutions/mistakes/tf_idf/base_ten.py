"""The logarithm is to base 10, as in many textbooks, and the task asks for the natural one.

Level: correct
Diagnosis: wrong-logarithm
"""

from collections import Counter
from math import log10

from mrdojo.job import LineJob, words


class TfIdf(LineJob):
    JOBCONF = {"mapreduce.job.reduces": 1}

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            yield "", 1
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def reducer(self, term, values):
        if term == "":  # It sorts before every word.
            self.lines = sum(values)
        else:
            postings = sorted(values)
            idf = log10(self.lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
