"""Order inversion: N has a key that sorts first, and the job pins the one reducer that this
needs.

It is right on any cluster and within the budgets, but a second machine cannot help it reduce.
"""

from collections import Counter
from math import log

from mrdojo.job import LineJob, words

LINES = ""


class TfIdf(LineJob):
    JOBCONF = {"mapreduce.job.reduces": 1}

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            yield LINES, 1
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def reducer(self, term, values):
        if term == LINES:
            self.lines = sum(values)
        else:
            postings = sorted(values)
            idf = log(self.lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
