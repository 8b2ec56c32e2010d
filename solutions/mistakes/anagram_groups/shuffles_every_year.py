"""Each year's row crosses the network before anything is added up.

Level: scalable
Diagnosis: no-local-aggregation
"""

from reference import AnagramGroups


class ShufflesEveryYear(AnagramGroups):
    add_up = None  # Step 1 has no combiner.


if __name__ == "__main__":
    ShufflesEveryYear.run()
