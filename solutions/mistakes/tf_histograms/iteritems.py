"""Dicts have had no iteritems since Python 2.

Level: correct
Diagnosis: python-2
"""

from collections import Counter

from reference import TfHistograms

from mrdojo.job import words


class Iteritems(TfHistograms):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).iteritems():
            if term in self.terms:
                yield term, [(tf, 1)]


if __name__ == "__main__":
    Iteritems.run()
