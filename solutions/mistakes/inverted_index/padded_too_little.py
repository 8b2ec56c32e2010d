"""Docnos are padded to six digits, which is enough for the speeches but not for a megabyte.

Level: correct
Diagnosis: only-when-large
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    SORT_VALUES = True

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (f"{docno:06}", tf)

    def reducer(self, term, postings):
        postings = [(int(docno), tf) for docno, tf in postings]
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
