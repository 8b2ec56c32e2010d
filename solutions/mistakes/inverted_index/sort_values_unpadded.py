"""SORT_VALUES sorts the encoded text, in which docno 100 comes before docno 14.

Level: correct
Diagnosis: sorted-as-text
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    SORT_VALUES = True

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        postings = list(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
