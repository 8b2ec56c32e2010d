"""The postings leave the mapper as tuples but arrive as lists, which a set cannot hold.

Level: correct
Diagnosis: tuple-became-list
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        postings = sorted(set(postings))
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
