"""Counting the postings uses them up, so there are none left to sort.

Level: correct
Diagnosis: values-read-twice
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        df = sum(1 for _ in postings)
        yield term, (df, sorted(postings))


if __name__ == "__main__":
    InvertedIndex.run()
