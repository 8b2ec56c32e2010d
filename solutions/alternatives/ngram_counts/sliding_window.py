"""Slides a window along each line, and adds up in the mapper. The threshold waits for the
reducer.
"""

from collections import Counter, deque

from mrdojo.job import LineJob, tokens, words


def ngrams(items, n):
    window = deque(maxlen=n)
    for item in items:
        window.append(item)
        if len(window) == n:
            yield " ".join(window)


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, default=2)
        self.add_passthru_arg("--min-count", type=int, default=1)
        self.add_passthru_arg("--punctuation", action="store_true")
        self.add_passthru_arg("--per-line", action="store_true")

    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        found = ngrams(tokens(line) if self.options.punctuation else words(line), self.options.n)
        self.counts.update(set(found) if self.options.per_line else found)

    def mapper_final(self):
        yield from self.counts.items()

    def reducer(self, ngram, counts):
        total = sum(counts)
        if total >= self.options.min_count:
            yield ngram, total


if __name__ == "__main__":
    NgramCounts.run()
