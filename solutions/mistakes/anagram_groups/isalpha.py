"""str.isalpha refuses combining marks, so words in many scripts are lost.

Level: correct
Diagnosis: marks-are-letters
"""

from unicodedata import normalize

from reference import AnagramGroups

from mrdojo.job import ngram_row


class Isalpha(AnagramGroups):
    def read_row(self, docno, line):
        if line.strip():
            ngram, matches = ngram_row(line)
            phrase = normalize("NFC", ngram.lower())
            if phrase.replace(" ", "").isalpha():
                yield phrase, matches


if __name__ == "__main__":
    Isalpha.run()
