"""The window is never emptied, so ngrams run on from one line into the next.

Level: correct
Diagnosis: carried-across-lines
"""

from collections import deque

from mrdojo.job import LineJob, tokens, words


class NgramCounts(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--n", type=int, default=2)
        self.add_passthru_arg("--min-count", type=int, default=1)
        self.add_passthru_arg("--punctuation", action="store_true")
        self.add_passthru_arg("--per-line", action="store_true")

    def mapper_init(self):
        self.window = deque(maxlen=self.options.n)

    def mapper(self, docno, line):
        ngrams = []
        for item in tokens(line) if self.options.punctuation else words(line):
            self.window.append(item)
            if len(self.window) == self.options.n:
                ngrams.append(" ".join(self.window))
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
