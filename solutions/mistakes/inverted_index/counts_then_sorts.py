"""Counting the postings uses them up, so there are none left to sort.

Level: correct
Diagnosis: values-read-twice
"""

from reference import InvertedIndex


class CountsThenSorts(InvertedIndex):
    def reducer(self, term, postings):
        df = len(list(postings))
        yield term, (df, sorted(postings))


if __name__ == "__main__":
    CountsThenSorts.run()
