"""N counts every line, whether it has words or not.

Level: correct
Diagnosis: wordless-lines-counted
"""

from collections import Counter
from math import log

from mrdojo.job import LineJob, words


class TfIdf(LineJob):
    JOBCONF = {"mapreduce.job.reduces": 1}

    def mapper(self, docno, line):
        yield "", 1
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, values):
        if term == "":  # It sorts before every word.
            self.lines = sum(values)
        else:
            postings = sorted(values)
            idf = log(self.lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
