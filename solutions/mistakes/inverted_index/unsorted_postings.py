"""The postings are left in the order in which they arrive, which is docno order only on a
laptop.

Level: robust
Diagnosis: value-order
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        postings = list(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
