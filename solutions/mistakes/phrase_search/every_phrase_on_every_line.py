"""Each line is searched once for each phrase of the list.

Level: scalable
Diagnosis: cross-product
"""

import re

from reference import PhraseSearch

from mrdojo.job import read_lines, words


class EveryPhraseOnEveryLine(PhraseSearch):
    def mapper_init(self):
        lines = read_lines(self.options.phrases)
        self.phrases = {" ".join(words(line)) for line in lines} - {""}

    def mapper(self, docno, line):
        text = " " + " ".join(words(line)) + " "
        for phrase in self.phrases:
            if f" {phrase} " in text:
                yield phrase, (docno, len(re.findall(f"(?= {phrase} )", text)))


if __name__ == "__main__":
    EveryPhraseOnEveryLine.run()
