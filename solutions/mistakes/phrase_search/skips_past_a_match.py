"""re.findall goes on from the end of each match, and misses one that starts inside it.

Level: correct
Diagnosis: overlaps-missed
"""

import re

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        lines = read_lines(self.options.phrases)
        self.phrases = {" ".join(words(line)) for line in lines} - {""}

    def mapper(self, docno, line):
        text = f" {' '.join(words(line))} "
        for phrase in self.phrases:
            if f" {phrase} " in text:
                yield phrase, (docno, len(re.findall(f" {phrase}(?= )", text)))

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
