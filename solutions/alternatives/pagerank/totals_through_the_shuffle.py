"""No counters. Nodes travel in buckets, and every map task tells every bucket its own totals."""

from collections import defaultdict
from zlib import crc32

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat

BUCKETS = 32


def bucket_of(node):
    return crc32(node.encode()) % BUCKETS


class PageRank(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--rounds", type=int, default=10)

    def steps(self):
        one_round = MRStep(
            mapper_init=self.begin, mapper=self.send, mapper_final=self.tell, reducer=self.update
        )
        return [
            MRStep(mapper=self.read, reducer=self.gather),
            *repeat(one_round, times=self.options.rounds),
            MRStep(mapper=self.finish),
        ]

    def read(self, _, line):
        if line:
            source, target = line.split("\t")
            yield source, [target]
            yield target, []

    def gather(self, node, lists):
        # A weight is N times a rank, so it starts as 1 before anyone knows N.
        targets = {target for some in lists for target in some}
        yield node, {"weight": 1, "targets": list(targets)}

    def begin(self):
        self.nodes = self.stuck = 0

    def send(self, node, record):
        self.nodes += 1
        if not record["targets"]:
            self.stuck += record["weight"]
        yield bucket_of(node), ("node", node, record["targets"])
        for target in record["targets"]:
            yield bucket_of(target), ("share", target, record["weight"] / len(record["targets"]))

    def tell(self):
        for bucket in range(BUCKETS):
            yield bucket, ("totals", self.nodes, self.stuck)

    def update(self, _, messages):
        nodes, stuck, graph, received = 0, 0, {}, defaultdict(float)
        for kind, first, second in messages:
            if kind == "totals":
                nodes, stuck = nodes + first, stuck + second
            elif kind == "node":
                graph[first] = second
            else:
                received[first] += second
        for node, targets in graph.items():
            weight = 0.15 + 0.85 * (received[node] + stuck / nodes)
            yield node, {"weight": weight, "targets": targets, "nodes": nodes}

    def finish(self, node, record):
        yield node, record["weight"] / record["nodes"]


if __name__ == "__main__":
    PageRank.run()
