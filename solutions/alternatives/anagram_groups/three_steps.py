"""A step for each grouping: rows by phrase, phrases by their words, and the winners by their
letters.
"""

from unicodedata import category, normalize

from mrjob.step import MRStep

from mrdojo.job import LineJob, ngram_row


def rank(entry):
    phrase, count = entry
    return -count, phrase


class AnagramGroups(LineJob):
    def steps(self):
        return [
            MRStep(mapper=self.read_row, combiner=self.add_up, reducer=self.key_by_words),
            MRStep(reducer=self.key_by_letters),
            MRStep(reducer=self.make_group),
        ]

    def read_row(self, docno, line):
        if line.strip():
            ngram, matches = ngram_row(line)
            phrase = normalize("NFC", ngram.lower())
            if all(category(character)[0] in "LM" for character in set(phrase) - {" "}):
                yield phrase, matches

    def add_up(self, phrase, counts):
        yield phrase, sum(counts)

    def key_by_words(self, phrase, counts):
        yield " ".join(sorted(phrase.split())), (phrase, sum(counts))

    def key_by_letters(self, bag, entries):
        yield "".join(sorted(bag.replace(" ", ""))), min(entries, key=rank)

    def make_group(self, letters, entries):
        group = sorted(entries, key=rank)
        if len(group) > 1:
            yield letters, group


if __name__ == "__main__":
    AnagramGroups.run()
