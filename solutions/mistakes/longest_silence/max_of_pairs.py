"""max() compares (gap, docno) pairs, so of two equal gaps it takes the later.

Level: correct
Diagnosis: later-gap-wins
"""

from itertools import pairwise

from reference import LongestSilence


class MaxOfPairs(LongestSilence):
    def reducer(self, word, docnos):
        gaps = ((later - earlier, earlier) for earlier, later in pairwise(map(int, docnos)))
        longest = max(gaps, default=None)
        if longest:
            yield word, longest


if __name__ == "__main__":
    MaxOfPairs.run()
