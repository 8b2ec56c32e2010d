"""Padded to ten digits, docnos sort rightly as text only in the first 10 GB of input.

Level: robust
Diagnosis: long-docnos
"""

from reference import InvertedIndex


class PadsToTenDigits(InvertedIndex):
    def reducer(self, term, postings):
        postings = sorted(postings, key=lambda posting: f"{posting[0]:010}")
        yield term, (len(postings), postings)


if __name__ == "__main__":
    PadsToTenDigits.run()
