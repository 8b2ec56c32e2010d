"""The postings are sorted by falling docno.

Level: correct
Diagnosis: wrong-order
"""

from reference import InvertedIndex


class PostingsBackwards(InvertedIndex):
    def reducer(self, term, postings):
        postings = sorted(postings, reverse=True)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    PostingsBackwards.run()
