"""Leaves the sorting to the shuffle. It sorts text, so docnos are padded to one width."""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    SORT_VALUES = True

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (f"{docno:015}", tf)

    def reducer(self, term, values):
        postings = [(int(docno), tf) for docno, tf in values]
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
