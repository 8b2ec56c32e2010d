"""Rows are taken apart by hand, and a bare except hides that only one layout fits.

Level: correct
Diagnosis: swallowed-error
"""

from unicodedata import normalize

from reference import AnagramGroups, is_letters


class BareExcept(AnagramGroups):
    def read_row(self, docno, line):
        try:
            ngram, year, matches, volumes = line.split("\t")
        except:  # noqa: E722
            return
        phrase = normalize("NFC", ngram.lower())
        if is_letters(phrase.replace(" ", "")):
            yield phrase, int(matches)


if __name__ == "__main__":
    BareExcept.run()
