"""Phrases that are made of the same letters."""

from unicodedata import category, normalize

from mrjob.step import MRStep

from mrdojo.job import LineJob, ngram_row


def is_letters(text):
    if text.isalpha():
        return True
    # isalpha is quick, but it refuses the combining marks (category M) that many scripts need.
    return all(category(character)[0] in "LM" for character in text)


def sorted_letters(phrase):
    """What a phrase has in common with its anagrams."""
    return "".join(sorted(phrase.replace(" ", "")))


def sorted_words(phrase):
    """What a phrase has in common with the same words in another order."""
    return tuple(sorted(phrase.split()))


def rank(entry):
    """Sorting by this puts the highest count first, and equal counts in order of phrase."""
    phrase, count = entry
    return -count, phrase


def without_reorderings(entries):
    """The (phrase, count) entries, keeping only the first of those that have the same words."""
    kept = []
    seen = set()
    for phrase, count in entries:
        if sorted_words(phrase) not in seen:
            seen.add(sorted_words(phrase))
            kept.append((phrase, count))
    return kept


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
        yield sorted_letters(phrase), (phrase, sum(counts))

    def make_group(self, letters, entries):
        group = without_reorderings(sorted(entries, key=rank))
        if len(group) > 1:
            yield letters, group


if __name__ == "__main__":
    AnagramGroups.run()
