"""The window stops one place before the end of the line.

Level: correct
Diagnosis: last-ngram-dropped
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
        ngrams = [" ".join(items[i : i + n]) for i in range(len(items) - n)]
        for ngram in set(ngrams) if self.options.per_line else ngrams:
            yield ngram, 1

    def combiner(self, ngram, counts):
        yield ngram, sum(counts)

    def reducer(self, ngram, counts):
        total = sum(counts)
        if total >= self.options.min_count:
            yield ngram, total


if __name__ == "__main__":
    NgramCounts.run()
