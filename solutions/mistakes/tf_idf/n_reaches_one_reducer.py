"""N goes to one reducer only, and the job does not ask for that to be the only one.

Level: robust
Diagnosis: one-reducer
"""

from collections import Counter
from math import log

from mrdojo.job import LineJob, words


class TfIdf(LineJob):
    def mapper_init(self):
        self.lines = 0

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            self.lines += 1
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def mapper_final(self):
        yield "", self.lines

    def reducer(self, term, values):
        if term == "":  # It sorts before every word.
            self.lines = sum(values)
        else:
            postings = sorted(values)
            idf = log(self.lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
