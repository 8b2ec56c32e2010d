"""A pattern leaves a character out and does not say where, so "cat" meets "act" under "at".

Level: correct
Diagnosis: false-neighbours
"""

from reference import WordLadder


class PatternWithoutAPlace(WordLadder):
    def make_patterns(self, word, _):
        for place in range(len(word)):
            yield word[:place] + word[place + 1 :], word


if __name__ == "__main__":
    PatternWithoutAPlace.run()
