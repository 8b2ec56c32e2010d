"""Phrases that are the same words in another order pass for anagrams.

Level: correct
Diagnosis: reorderings-kept
"""

from reference import AnagramGroups, rank


class KeepsReorderings(AnagramGroups):
    def make_group(self, letters, entries):
        group = sorted(entries, key=rank)
        if len(group) > 1:
            yield letters, group


if __name__ == "__main__":
    KeepsReorderings.run()
