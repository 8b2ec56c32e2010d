"""How often each run of N words occurs."""

from argparse import ArgumentTypeError

from mrdojo.job import LineJob, tokens, words


def positive(text):
    if int(text) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, choices=range(1, 6), default=2, help="ngram length")
        self.add_passthru_arg("--min-count", type=positive, default=1, help="least total to keep")
        self.add_passthru_arg("--punctuation", action="store_true", help="count marks as tokens")
        self.add_passthru_arg("--per-line", action="store_true", help="count once for each line")

    def ngrams_of(self, items):
        """Each run of n items, joined by spaces. Fewer than n items have none."""
        n = self.options.n
        return [" ".join(items[start : start + n]) for start in range(len(items) - n + 1)]

    def mapper(self, docno, line):
        items = tokens(line) if self.options.punctuation else words(line)
        ngrams = self.ngrams_of(items)
        if self.options.per_line:
            ngrams = set(ngrams)
        for ngram in ngrams:
            yield ngram, 1

    def combiner(self, ngram, counts):
        yield ngram, sum(counts)  # This is only a part of the total, so nothing is dropped yet.

    def reducer(self, ngram, counts):
        total = sum(counts)
        if total >= self.options.min_count:
            yield ngram, total


if __name__ == "__main__":
    NgramCounts.run()
