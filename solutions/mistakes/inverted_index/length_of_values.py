"""The postings arrive in a generator, which has no length.

Level: correct
Diagnosis: values-read-twice
"""

from reference import InvertedIndex


class LengthOfValues(InvertedIndex):
    def reducer(self, term, postings):
        yield term, (len(postings), sorted(postings))


if __name__ == "__main__":
    LengthOfValues.run()
