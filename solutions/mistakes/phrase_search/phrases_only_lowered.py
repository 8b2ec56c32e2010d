"""The phrases are put in lower case, but keep their punctuation and spacing.

Level: correct
Diagnosis: untidy-side-file
"""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        self.phrases = {line.lower() for line in read_lines(self.options.phrases) if line}
        self.lengths = {len(phrase.split()) for phrase in self.phrases}

    def mapper(self, docno, line):
        spoken = words(line)
        for n in self.lengths:
            windows = (" ".join(spoken[i : i + n]) for i in range(len(spoken) - n + 1))
            for phrase, count in Counter(w for w in windows if w in self.phrases).items():
                yield phrase, (docno, count)

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
