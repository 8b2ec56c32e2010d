"""SORT_VALUES sorts the encoded text, in which docno 100 comes before docno 14.

Level: correct
Diagnosis: sorted-as-text
"""

from reference import InvertedIndex


class SortValuesUnpadded(InvertedIndex):
    SORT_VALUES = True

    def reducer(self, term, postings):
        postings = list(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    SortValuesUnpadded.run()
