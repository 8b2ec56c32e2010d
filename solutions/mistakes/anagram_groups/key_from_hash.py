"""The letters are hashed to make a short key, but each task hashes them differently.

Level: robust
Diagnosis: hash-order
"""

from reference import AnagramGroups, sorted_letters


class KeyFromHash(AnagramGroups):
    def key_by_letters(self, phrase, counts):
        yield hash(sorted_letters(phrase)), (phrase, sum(counts))

    def make_group(self, number, entries):
        entries = list(entries)
        phrase, _ = entries[0]
        yield from super().make_group(sorted_letters(phrase), entries)


if __name__ == "__main__":
    KeyFromHash.run()
