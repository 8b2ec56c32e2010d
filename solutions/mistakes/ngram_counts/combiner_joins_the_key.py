"""The mapper's keys are lists of words, and only the combiner turns them into text.

Level: robust
Diagnosis: combiner-changes-key
"""

from mrdojo.job import LineJob, tokens, words


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, default=2)
        self.add_passthru_arg("--min-count", type=int, default=1)
        self.add_passthru_arg("--punctuation", action="store_true")
        self.add_passthru_arg("--per-line", action="store_true")

    def mapper(self, docno, line):
        items = tokens(line) if self.options.punctuation else words(line)
        n = self.options.n
        windows = [tuple(items[i : i + n]) for i in range(len(items) - n + 1)]
        for window in set(windows) if self.options.per_line else windows:
            yield window, 1

    def combiner(self, window, counts):
        yield " ".join(window), sum(counts)

    def reducer(self, ngram, counts):
        total = sum(counts)
        if total >= self.options.min_count:
            yield ngram, total


if __name__ == "__main__":
    NgramCounts.run()
