"""The letters are hashed to make a short key, but each task hashes them differently.

Level: robust
Diagnosis: hash-order
"""

from collections import Counter
from unicodedata import category, normalize

from mrjob.step import MRStep

from mrdojo.job import LineJob, ngram_row


def is_letters(text):
    return all(category(character)[0] in "LM" for character in text)


def letters_of(phrase):
    return "".join(sorted(phrase.replace(" ", "")))


def totals(parts):
    counts = Counter()
    for part in parts:
        counts.update(part)
    return counts


class AnagramGroups(LineJob):
    def read_row(self, docno, line):
        if line.strip():
            ngram, matches = ngram_row(line)
            phrase = normalize("NFC", ngram.lower())
            if is_letters(phrase.replace(" ", "")):
                yield phrase, matches

    def steps(self):
        return [MRStep(mapper=self.key_by_hash, combiner=self.add_up, reducer=self.make_group)]

    def key_by_hash(self, docno, line):
        for phrase, matches in self.read_row(docno, line):
            yield hash(letters_of(phrase)), {phrase: matches}

    def add_up(self, key, parts):
        yield key, totals(parts)

    def make_group(self, key, parts):
        best = {}
        counts = totals(parts)
        for phrase in sorted(counts, key=lambda phrase: (-counts[phrase], phrase)):
            best.setdefault(tuple(sorted(phrase.split())), (phrase, counts[phrase]))
        if len(best) > 1:
            yield letters_of(phrase), list(best.values())


if __name__ == "__main__":
    AnagramGroups.run()
