"""The rank of each node of a graph.

Between rounds there is one record for each node: node -> (rank, targets). A round needs two totals,
the number of nodes and the rank that lies in dead ends. Whichever step writes the records adds to
two counters, and the next step reads them.
"""

from argparse import ArgumentTypeError
from math import fsum

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat

DAMPING = 0.85
SCALE = 10**15  # A counter holds only whole numbers.


def positive(text):
    if int(text) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


class PageRank(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--rounds", type=positive, default=10, help="how many rounds to run")

    def steps(self):
        one_round = MRStep(mapper=self.send_shares, reducer=self.add_shares)
        return [
            MRStep(mapper=self.read_edge, reducer=self.gather_targets),
            MRStep(mapper=self.start_equal),
            *repeat(one_round, times=self.options.rounds),
            MRStep(mapper=self.keep_rank),
        ]

    def read_edge(self, docno, line):
        if line:
            source, target = line.split("\t")
            yield source, target
            yield target, None  # It is a node too, even if no edge starts there.

    def gather_targets(self, node, targets):
        self.increment_counter("graph", "nodes")
        yield node, sorted(set(targets) - {None})

    def start_equal(self, node, targets):
        rank = 1 / self.previous_count("graph", "nodes")
        self.add_to_totals(rank, targets)
        yield node, (rank, targets)

    def send_shares(self, node, record):
        rank, targets = record
        yield node, (0, targets)  # The next round needs the graph too.
        for target in targets:
            yield target, (rank / len(targets), [])

    def add_shares(self, node, messages):
        shares, targets = [], []
        for share, own_targets in messages:
            shares.append(share)
            targets += own_targets
        received = fsum(shares)  # Unlike sum, it gives the same last digit in any order.
        nodes = self.previous_count("graph", "nodes")
        in_dead_ends = self.previous_count("graph", "rank in dead ends") / SCALE
        rank = (1 - DAMPING) / nodes + DAMPING * (received + in_dead_ends / nodes)
        self.add_to_totals(rank, targets)
        yield node, (rank, targets)

    def add_to_totals(self, rank, targets):
        self.increment_counter("graph", "nodes")
        if not targets:
            self.increment_counter("graph", "rank in dead ends", round(rank * SCALE))

    def keep_rank(self, node, record):
        rank, _ = record
        yield node, rank


if __name__ == "__main__":
    PageRank.run()
