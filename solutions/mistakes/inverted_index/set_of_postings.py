"""The postings leave the mapper as tuples but arrive as lists, which a set cannot hold.

Level: correct
Diagnosis: tuple-became-list
"""

from reference import InvertedIndex


class SetOfPostings(InvertedIndex):
    def reducer(self, term, postings):
        postings = sorted(set(postings))
        yield term, (len(postings), postings)


if __name__ == "__main__":
    SetOfPostings.run()
