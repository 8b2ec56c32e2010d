"""The reducer counts each tf, though the mapper had the whole line in hand.

Level: scalable
Diagnosis: no-local-aggregation
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term in words(line):
            yield term, docno

    def reducer(self, term, docnos):
        postings = sorted(Counter(docnos).items())
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
