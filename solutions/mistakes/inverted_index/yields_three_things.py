"""The docno and the tf are not wrapped up as one value.

Level: correct
Diagnosis: not-a-pair
"""

from collections import Counter

from reference import InvertedIndex

from mrdojo.job import words


class YieldsThreeThings(InvertedIndex):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, docno, tf


if __name__ == "__main__":
    YieldsThreeThings.run()
