"""re.findall goes on from the end of each match, and misses one that starts inside it.

Level: correct
Diagnosis: overlaps-missed
"""

import re

from reference import PhraseSearch

from mrdojo.job import read_lines, words


class SkipsPastAMatch(PhraseSearch):
    def mapper_init(self):
        lines = read_lines(self.options.phrases)
        self.phrases = {" ".join(words(line)) for line in lines} - {""}

    def mapper(self, docno, line):
        text = " " + " ".join(words(line)) + " "
        for phrase in self.phrases:
            if f" {phrase} " in text:
                yield phrase, (docno, len(re.findall(f" {phrase}(?= )", text)))


if __name__ == "__main__":
    SkipsPastAMatch.run()
