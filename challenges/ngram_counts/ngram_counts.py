"""How often each run of N words occurs. The task is in README.md."""

from argparse import ArgumentTypeError

from mrdojo.job import LineJob, tokens, words  # noqa: F401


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

    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, ngram, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    NgramCounts.run()
