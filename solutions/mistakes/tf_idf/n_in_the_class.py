"""The mappers count N in a class attribute, which is still 0 in the reducers' processes.

Level: robust
Diagnosis: shared-state
"""

from collections import Counter
from math import log

from mrdojo.job import LineJob, words


class TfIdf(LineJob):
    lines = 0

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            TfIdf.lines += 1
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        postings = sorted(postings)
        idf = log(TfIdf.lines / len(postings))
        yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
