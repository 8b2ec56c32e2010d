"""The K commonest words, in order. The task is in README.md."""

from argparse import ArgumentTypeError

from mrjob.step import MRStep  # noqa: F401

from mrdojo.job import LineJob, words  # noqa: F401


def positive(text):
    if int(text) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


class TopWords(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--top", type=positive, default=20, help="how many words to list")

    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, word, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    TopWords.run()
