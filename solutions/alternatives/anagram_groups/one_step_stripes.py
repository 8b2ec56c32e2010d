"""One step: the key is the letters, and the value a table of counts that any stage can merge."""

from collections import Counter
from unicodedata import category, normalize

from mrdojo.job import LineJob, ngram_row


def merged(tables):
    total = Counter()
    for table in tables:
        total.update(table)
    return total


class AnagramGroups(LineJob):
    def mapper(self, docno, line):
        if line.strip():
            ngram, matches = ngram_row(line)
            phrase = normalize("NFC", ngram.lower())
            letters = "".join(sorted(phrase.replace(" ", "")))
            if letters.isalpha() or all(category(letter)[0] in "LM" for letter in letters):
                yield letters, {phrase: matches}

    def combiner(self, letters, tables):
        yield letters, merged(tables)

    def reducer(self, letters, tables):
        counts = merged(tables)
        seen, group = set(), []
        for phrase in sorted(counts, key=lambda phrase: (-counts[phrase], phrase)):
            bag = tuple(sorted(phrase.split()))
            if bag not in seen:
                seen.add(bag)
                group.append((phrase, counts[phrase]))
        if len(group) > 1:
            yield letters, group


if __name__ == "__main__":
    AnagramGroups.run()
