"""str.isalpha refuses combining marks, so words in many scripts are lost.

Level: correct
Diagnosis: marks-are-letters
"""

from unicodedata import normalize

from mrjob.step import MRStep

from mrdojo.job import LineJob, ngram_row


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
            if phrase.replace(" ", "").isalpha():
                yield phrase, matches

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
