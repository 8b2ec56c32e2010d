"""The second step brings every posting to one key, so that it can count the lines there.

Level: scalable
Diagnosis: one-key
"""

from collections import Counter
from math import log

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class TfIdf(LineJob):
    def steps(self):
        return [MRStep(mapper=self.postings, reducer=self.gather), MRStep(reducer=self.weigh)]

    def postings(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def gather(self, term, postings):
        yield None, (term, sorted(postings))

    def weigh(self, _, entries):
        index = dict(entries)
        lines = len({docno for postings in index.values() for docno, _ in postings})
        for term, postings in index.items():
            yield term, [(docno, tf * log(lines / len(postings))) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
