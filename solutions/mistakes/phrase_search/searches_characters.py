"""The line is searched as a string, so "art" is found in "party".

Level: correct
Diagnosis: substring-match
"""

import re

from reference import PhraseSearch

from mrdojo.job import read_lines, words


class SearchesCharacters(PhraseSearch):
    def mapper_init(self):
        lines = read_lines(self.options.phrases)
        self.phrases = {" ".join(words(line)) for line in lines} - {""}

    def mapper(self, docno, line):
        text = " ".join(words(line))
        for phrase in self.phrases:
            if phrase in text:
                yield phrase, (docno, len(re.findall(f"(?={phrase})", text)))


if __name__ == "__main__":
    SearchesCharacters.run()
