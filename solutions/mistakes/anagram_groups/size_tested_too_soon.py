"""A group's size is tested before its reorderings are removed.

Level: correct
Diagnosis: lone-phrase
"""

from reference import AnagramGroups, rank, without_reorderings


class SizeTestedTooSoon(AnagramGroups):
    def make_group(self, letters, entries):
        group = sorted(entries, key=rank)
        if len(group) > 1:
            yield letters, without_reorderings(group)


if __name__ == "__main__":
    SizeTestedTooSoon.run()
