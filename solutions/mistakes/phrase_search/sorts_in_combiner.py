"""Each task's postings are sorted, but the reducer joins those lists as they arrive.

Level: robust
Diagnosis: value-order
"""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        self.phrases = {" ".join(words(line)) for line in read_lines(self.options.phrases)} - {""}
        self.lengths = {len(phrase.split()) for phrase in self.phrases}

    def mapper(self, docno, line):
        spoken = words(line)
        for n in self.lengths:
            windows = (" ".join(spoken[i : i + n]) for i in range(len(spoken) - n + 1))
            for phrase, count in Counter(w for w in windows if w in self.phrases).items():
                yield phrase, [(docno, count)]

    def combiner(self, phrase, lists):
        yield phrase, sorted(posting for part in lists for posting in part)

    def reducer(self, phrase, lists):
        yield phrase, [posting for part in lists for posting in part]


if __name__ == "__main__":
    PhraseSearch.run()
