"""The rank of each node of a graph. The task is in README.md."""

from argparse import ArgumentTypeError

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat  # noqa: F401

DAMPING = 0.85


def positive(text):
    if int(text) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


class PageRank(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--rounds", type=positive, default=10, help="how many rounds to run")

    def steps(self):
        return [
            MRStep(mapper=self.read_edge),
            # Build the graph, then *repeat(..., times=self.options.rounds), then yield the ranks.
        ]

    def read_edge(self, docno, line):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    PageRank.run()
