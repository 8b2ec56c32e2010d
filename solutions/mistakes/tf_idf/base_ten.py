"""The logarithm is to base 10, as in many textbooks, and the task asks for the natural one.

Level: correct
Diagnosis: wrong-logarithm
"""

from math import log10

from reference import TfIdf


class BaseTen(TfIdf):
    def weigh(self, bucket, entries):
        _, n = next(entries)
        for term, postings in entries:
            idf = log10(n / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    BaseTen.run()
