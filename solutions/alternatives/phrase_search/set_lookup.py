"""Looks up every window of the line in a set, for each length that some phrase has."""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        self.phrases = {tuple(words(line)) for line in read_lines(self.options.phrases)} - {()}
        self.lengths = set(map(len, self.phrases))

    def mapper(self, docno, line):
        spoken = tuple(words(line))
        windows = (spoken[i : i + n] for n in self.lengths for i in range(len(spoken) - n + 1))
        for phrase, count in Counter(w for w in windows if w in self.phrases).items():
            yield " ".join(phrase), (docno, count)

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
