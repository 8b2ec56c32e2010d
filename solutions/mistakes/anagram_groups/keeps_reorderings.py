"""Phrases that are the same words in another order pass for anagrams.

Level: correct
Diagnosis: reorderings-kept
"""

from unicodedata import category, normalize

from mrjob.step import MRStep

from mrdojo.job import LineJob, ngram_row


def is_letters(text):
    return all(category(character)[0] in "LM" for character in text)


class AnagramGroups(LineJob):
    def steps(self):
        return [
            MRStep(mapper=self.read_row, combiner=self.add_up, reducer=self.key_by_letters),
            MRStep(reducer=self.make_group),
        ]

    def read_row(self, docno, line):
        if line.strip():
            ngram, matches = ngram_row(line)
            phrase = normalize("NFC", ngram.lower())
            if is_letters(phrase.replace(" ", "")):
                yield phrase, matches

    def add_up(self, phrase, counts):
        yield phrase, sum(counts)

    def key_by_letters(self, phrase, counts):
        yield "".join(sorted(phrase.replace(" ", ""))), (phrase, sum(counts))

    def make_group(self, letters, entries):
        entries = sorted(entries, key=lambda entry: (-entry[1], entry[0]))
        if len(entries) > 1:
            yield letters, entries


if __name__ == "__main__":
    AnagramGroups.run()
