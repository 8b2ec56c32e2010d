"""The fewest steps from one word to each of the others. The task is in README.md."""

from argparse import ArgumentTypeError

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat, words  # noqa: F401


def one_word(text):
    if len(words(text)) != 1:
        raise ArgumentTypeError(f"must be one word, not {text!r}")
    return words(text)[0]


class WordLadder(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--start", type=one_word, required=True, help="the first word")

    def steps(self):
        return [
            MRStep(mapper=self.read_words),
            # Add steps that build the graph, a *repeat(...) that searches it, and a last step.
        ]

    def read_words(self, docno, line):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    WordLadder.run()
