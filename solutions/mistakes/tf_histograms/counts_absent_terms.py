"""A line that lacks a term adds to a bar for a tf of 0.

Level: correct
Diagnosis: zero-bar
"""

from collections import Counter

from reference import TfHistograms

from mrdojo.job import words


class CountsAbsentTerms(TfHistograms):
    def mapper(self, docno, line):
        tfs = Counter(words(line))
        for term in self.terms:
            yield term, [(tfs[term], 1)]


if __name__ == "__main__":
    CountsAbsentTerms.run()
