"""Rows are taken apart by hand, and a bare except hides that only one layout fits.

Level: correct
Diagnosis: swallowed-error
"""

from unicodedata import category, normalize

from mrjob.step import MRStep

from mrdojo.job import LineJob


def is_letters(text):
    return all(category(character)[0] in "LM" for character in text)


class AnagramGroups(LineJob):
    def steps(self):
        return [
            MRStep(mapper=self.read_row, combiner=self.add_up, reducer=self.key_by_letters),
            MRStep(reducer=self.make_group),
        ]

    def read_row(self, docno, line):
        try:
            ngram, year, matches, volumes = line.split("\t")
        except:  # noqa: E722
            return
        phrase = normalize("NFC", ngram.lower())
        if is_letters(phrase.replace(" ", "")):
            yield phrase, int(matches)

    def add_up(self, phrase, counts):
        yield phrase, sum(counts)

    def key_by_letters(self, phrase, counts):
        yield "".join(sorted(phrase.replace(" ", ""))), (phrase, sum(counts))

    def make_group(self, letters, entries):
        best = {}
        for phrase, count in sorted(entries, key=lambda entry: (-entry[1], entry[0])):
            best.setdefault(tuple(sorted(phrase.split())), (phrase, count))
        if len(best) > 1:
            yield letters, list(best.values())


if __name__ == "__main__":
    AnagramGroups.run()
