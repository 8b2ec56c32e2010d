"""Stripes: the key is an ngram's first word, and the value counts all the ways that it goes on."""

from collections import Counter, defaultdict

from mrdojo.job import LineJob, tokens, words


def merged(stripes):
    total = Counter()
    for stripe in stripes:
        total.update(stripe)
    return total


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, default=2)
        self.add_passthru_arg("--min-count", type=int, default=1)
        self.add_passthru_arg("--punctuation", action="store_true")
        self.add_passthru_arg("--per-line", action="store_true")

    def mapper(self, docno, line):
        items = tokens(line) if self.options.punctuation else words(line)
        stripes = defaultdict(Counter)
        for start in range(len(items) - self.options.n + 1):
            first, *rest = items[start : start + self.options.n]
            stripes[first][" ".join(rest)] += 1
        for first, stripe in stripes.items():
            yield first, dict.fromkeys(stripe, 1) if self.options.per_line else stripe

    def combiner(self, first, stripes):
        yield first, merged(stripes)

    def reducer(self, first, stripes):
        for rest, total in merged(stripes).items():
            if total >= self.options.min_count:
                yield f"{first} {rest}" if rest else first, total


if __name__ == "__main__":
    NgramCounts.run()
