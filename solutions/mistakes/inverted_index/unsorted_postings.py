"""The postings are left in the order in which they arrive, which is docno order only on a
laptop.

Level: robust
Diagnosis: value-order
"""

from reference import InvertedIndex


class UnsortedPostings(InvertedIndex):
    def reducer(self, term, postings):
        postings = list(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    UnsortedPostings.run()
