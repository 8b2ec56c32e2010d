"""The phrases are put in lower case, but keep their punctuation and spacing.

Level: correct
Diagnosis: untidy-side-file
"""

from reference import PhraseSearch, add_phrase

from mrdojo.job import read_lines


class PhrasesOnlyLowered(PhraseSearch):
    def mapper_init(self):
        self.trie = {}
        for line in read_lines(self.options.phrases):
            if line:
                add_phrase(self.trie, line.lower().split(" "))


if __name__ == "__main__":
    PhrasesOnlyLowered.run()
