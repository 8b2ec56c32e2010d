"""Each share is rounded, to look tidy.

Level: correct
Diagnosis: rounded
"""

from reference import NextWord


class RoundsTheShares(NextWord):
    def reducer(self, pair, counts):
        for key, share in super().reducer(pair, counts):
            yield key, round(share, 4)


if __name__ == "__main__":
    RoundsTheShares.run()
