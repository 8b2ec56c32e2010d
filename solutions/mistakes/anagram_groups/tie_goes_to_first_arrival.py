"""Of two reorderings with the same count, the one that arrives first is kept.

Level: robust
Diagnosis: value-order
"""

from reference import AnagramGroups, rank, without_reorderings


def falling_count(entry):
    phrase, count = entry
    return -count


class TieGoesToFirstArrival(AnagramGroups):
    def make_group(self, letters, entries):
        group = without_reorderings(sorted(entries, key=falling_count))
        if len(group) > 1:
            yield letters, sorted(group, key=rank)


if __name__ == "__main__":
    TieGoesToFirstArrival.run()
