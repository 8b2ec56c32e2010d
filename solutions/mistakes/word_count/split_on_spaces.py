"""Splitting on white space leaves punctuation stuck to the words.

Level: correct
Diagnosis: own-tokeniser
"""

from reference import WordCount


class SplitOnSpaces(WordCount):
    def mapper(self, docno, line):
        for word in line.lower().split():
            yield word, 1


if __name__ == "__main__":
    SplitOnSpaces.run()
