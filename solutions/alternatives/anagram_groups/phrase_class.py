"""Adds up each spelling in the mapper, so that the rules run once for it, not once for each
year.
"""

from collections import Counter
from dataclasses import dataclass
from unicodedata import category, normalize

from mrdojo.job import LineJob, ngram_row


@dataclass(frozen=True)
class Phrase:
    text: str

    @property
    def letters(self):
        return "".join(sorted(self.text.replace(" ", "")))

    @property
    def bag(self):
        """What its reorderings have in common."""
        return tuple(sorted(self.text.split()))

    def is_all_letters(self):
        return all(category(character)[0] in "LM" for character in self.letters)


class AnagramGroups(LineJob):
    def mapper_init(self):
        self.matches = Counter()

    def mapper(self, docno, line):
        if line.strip():
            ngram, matches = ngram_row(line)
            self.matches[ngram] += matches

    def mapper_final(self):
        for ngram, matches in self.matches.items():
            phrase = Phrase(normalize("NFC", ngram.lower()))
            if phrase.is_all_letters():
                yield phrase.letters, (phrase.text, matches)

    def reducer(self, letters, entries):
        counts = Counter()
        for text, matches in entries:
            counts[text] += matches
        best = {}
        for text in sorted(counts, key=lambda text: (-counts[text], text)):
            best.setdefault(Phrase(text).bag, (text, counts[text]))
        if len(best) > 1:
            yield letters, list(best.values())


if __name__ == "__main__":
    AnagramGroups.run()
