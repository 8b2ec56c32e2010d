"""Words meet under their first letter, and under the rest. All pairs that meet are compared.

Level: scalable
Diagnosis: slows-down
"""

from operator import ne

from reference import WordLadder


class PairsByFirstLetter(WordLadder):
    def make_patterns(self, word, _):
        yield word[0] + "*", word
        yield "*" + word[1:], word

    def find_neighbours(self, pattern, matches):
        matches = list(matches)
        for word in matches:
            yield word, [other for other in matches if sum(map(ne, word, other)) == 1]


if __name__ == "__main__":
    PairsByFirstLetter.run()
