"""The words are sorted by spelling, so every line that has "a" meets all the others that do.

Level: scalable
Diagnosis: too-many-pairs
"""

from reference import SimilarLines


class AlphabeticalPrefix(SimilarLines):
    def in_order(self, counted_words):
        return sorted(word for _, word in counted_words)


if __name__ == "__main__":
    AlphabeticalPrefix.run()
