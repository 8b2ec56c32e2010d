"""The docno and the tf are not wrapped up as one value.

Level: correct
Diagnosis: not-a-pair
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, docno, tf

    def reducer(self, term, postings):
        postings = sorted(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
