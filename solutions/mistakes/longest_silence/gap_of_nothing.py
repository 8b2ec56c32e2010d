"""Each occurrence is sent, so a word that one line repeats seems to have a gap of 0.

Level: correct
Diagnosis: word-on-one-line
"""

from itertools import pairwise

from reference import LongestSilence

from mrdojo.job import words


class GapOfNothing(LongestSilence):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, f"{docno:015}"

    def reducer(self, word, docnos):
        gaps = ((later - earlier, earlier) for earlier, later in pairwise(map(int, docnos)))
        longest = max(gaps, key=lambda gap: gap[0], default=None)
        if longest:
            yield word, longest


if __name__ == "__main__":
    GapOfNothing.run()
