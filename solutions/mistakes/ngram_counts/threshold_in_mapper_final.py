"""Each map task drops the ngrams that are rare in its own split.

Level: robust
Diagnosis: finished-early
"""

from collections import Counter

from mrdojo.job import LineJob, tokens, words


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, default=2)
        self.add_passthru_arg("--min-count", type=int, default=1)
        self.add_passthru_arg("--punctuation", action="store_true")
        self.add_passthru_arg("--per-line", action="store_true")

    def ngrams(self, line):
        items = tokens(line) if self.options.punctuation else words(line)
        n = self.options.n
        found = [" ".join(items[i : i + n]) for i in range(len(items) - n + 1)]
        return set(found) if self.options.per_line else found

    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        self.counts.update(self.ngrams(line))

    def mapper_final(self):
        for ngram, count in self.counts.items():
            if count >= self.options.min_count:
                yield ngram, count

    def reducer(self, ngram, counts):
        yield ngram, sum(counts)


if __name__ == "__main__":
    NgramCounts.run()
