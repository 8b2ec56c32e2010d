"""The rounds are written out as a list. The second step of each hands out what was not sent."""

from mrjob.step import MRStep

from mrdojo.job import LineJob

SCALE = 10**15


class PageRank(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--rounds", type=int, default=10)

    def steps(self):
        one_round = [MRStep(mapper=self.send, reducer=self.collect), MRStep(mapper=self.damp)]
        first = MRStep(mapper=self.read, reducer=self.gather)
        return [first, *one_round * self.options.rounds, MRStep(mapper=self.finish)]

    def read(self, _, line):
        if line.strip():
            source, target = line.strip().split("\t")
            yield source, target
            yield target, ""

    def gather(self, node, targets):
        self.increment_counter("pagerank", "nodes")
        yield node, [None, [target for target in set(targets) if target]]

    def send(self, node, record):
        rank, targets = record
        if rank is None:
            rank = 1 / self.previous_count("pagerank", "nodes")
        yield node, targets
        for target in targets:
            yield target, rank / len(targets)

    def collect(self, node, values):
        received = 0.0
        for value in values:
            if isinstance(value, list):
                targets = value
            else:
                received += value
        self.increment_counter("pagerank", "nodes")
        self.increment_counter("pagerank", "received", int(received * SCALE))
        yield node, [received, targets]

    def damp(self, node, record):
        received, targets = record
        nodes = self.previous_count("pagerank", "nodes")
        missing = 1 - self.previous_count("pagerank", "received") / SCALE
        yield node, [0.15 / nodes + 0.85 * (received + missing / nodes), targets]

    def finish(self, node, record):
        yield node, record[0]


if __name__ == "__main__":
    PageRank.run()
