"""The pairs of lines that have nearly the same words. The task is in README.md."""

from argparse import ArgumentTypeError

from mrjob.step import MRStep

from mrdojo.job import LineJob, words  # noqa: F401


def share(text):
    if not 0 < float(text) <= 1:
        raise ArgumentTypeError(f"must be above 0 and at most 1, not {text}")
    return float(text)


class SimilarLines(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--threshold", type=share, default=0.8, help="least similarity")

    def steps(self):
        return [
            MRStep(mapper=self.read_words),
            # Add steps that find each line's prefix, and compare the lines that meet.
        ]

    def read_words(self, docno, line):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    SimilarLines.run()
