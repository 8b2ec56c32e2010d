"""A word adds to its total even at the end of a line, where nothing follows it.

Level: correct
Diagnosis: wrong-total
"""

from itertools import pairwise

from reference import ANY_WORD, NextWord

from mrdojo.job import words


class CountsTheLastWord(NextWord):
    def mapper(self, docno, line):
        for pair in pairwise(words(line)):
            yield pair, 1
        for word in words(line):
            yield (word, ANY_WORD), 1


if __name__ == "__main__":
    CountsTheLastWord.run()
