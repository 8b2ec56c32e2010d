"""The reducer serves as the combiner too, so --min-count is applied to partial totals.

Level: robust
Diagnosis: finished-early
"""

from reference import NgramCounts


class ThresholdInCombiner(NgramCounts):
    combiner = NgramCounts.reducer


if __name__ == "__main__":
    ThresholdInCombiner.run()
