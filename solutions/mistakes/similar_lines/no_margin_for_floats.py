"""The formula is the textbook's, but in floats 0.56 * 25 is rounded up to 15.

Level: correct
Diagnosis: exactly-at-the-threshold
"""

from math import ceil

from reference import SimilarLines


class NoMarginForFloats(SimilarLines):
    def prefix_length(self, size):
        return size - ceil(self.options.threshold * size) + 1


if __name__ == "__main__":
    NoMarginForFloats.run()
