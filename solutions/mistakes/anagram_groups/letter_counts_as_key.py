"""The key is a dict of letters, which is written in the order in which they were met.

Level: correct
Diagnosis: equal-keys-differ
"""

from collections import Counter

from reference import AnagramGroups


class LetterCountsAsKey(AnagramGroups):
    def key_by_letters(self, phrase, counts):
        yield Counter(phrase.replace(" ", "")), (phrase, sum(counts))

    def make_group(self, letter_counts, entries):
        letters = "".join(sorted(Counter(letter_counts).elements()))
        yield from super().make_group(letters, entries)


if __name__ == "__main__":
    LetterCountsAsKey.run()
