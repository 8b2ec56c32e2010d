"""One step counts, with the same method as combiner and reducer. A second applies the threshold."""

from collections import Counter

from mrjob.step import MRStep

from mrdojo.job import LineJob, tokens, words


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, default=2)
        self.add_passthru_arg("--min-count", type=int, default=1)
        self.add_passthru_arg("--punctuation", action="store_true")
        self.add_passthru_arg("--per-line", action="store_true")

    def steps(self):
        return [
            MRStep(mapper=self.windows, combiner=self.add_up, reducer=self.add_up),
            MRStep(mapper=self.keep_common),
        ]

    def windows(self, docno, line):
        items = tokens(line) if self.options.punctuation else words(line)
        n = self.options.n
        counts = Counter(" ".join(items[end - n : end]) for end in range(n, len(items) + 1))
        for ngram, count in counts.items():
            yield ngram, 1 if self.options.per_line else count

    def add_up(self, ngram, counts):
        yield ngram, sum(counts)

    def keep_common(self, ngram, total):
        if total >= self.options.min_count:
            yield ngram, total


if __name__ == "__main__":
    NgramCounts.run()
