"""Step 1 counts N in self.lines, which is 0 again when step 2 reads it.

Level: correct
Diagnosis: state-between-steps
"""

from collections import Counter
from math import log

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class TfIdf(LineJob):
    lines = 0

    def steps(self):
        return [MRStep(mapper=self.find_postings), MRStep(reducer=self.weigh)]

    def find_postings(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            self.lines += 1
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def weigh(self, term, postings):
        postings = sorted(postings)
        idf = log(self.lines / len(postings))
        yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
