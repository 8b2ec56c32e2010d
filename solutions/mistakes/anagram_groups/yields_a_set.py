"""The group is yielded as a set, which JSON cannot hold.

Level: correct
Diagnosis: not-json
"""

from reference import AnagramGroups, rank, without_reorderings


class YieldsASet(AnagramGroups):
    def make_group(self, letters, entries):
        group = without_reorderings(sorted(entries, key=rank))
        if len(group) > 1:
            yield letters, set(group)


if __name__ == "__main__":
    YieldsASet.run()
