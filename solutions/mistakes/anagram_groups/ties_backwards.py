"""reverse=True turns round the order of tied phrases as well as the order of counts.

Level: correct
Diagnosis: wrong-tie
"""

from reference import AnagramGroups, rank, without_reorderings


def count_then_phrase(entry):
    phrase, count = entry
    return count, phrase


class TiesBackwards(AnagramGroups):
    def make_group(self, letters, entries):
        group = without_reorderings(sorted(entries, key=rank))
        if len(group) > 1:
            yield letters, sorted(group, key=count_then_phrase, reverse=True)


if __name__ == "__main__":
    TiesBackwards.run()
