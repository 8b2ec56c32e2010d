"""To learn N, every node goes to one reducer, which counts them and gives each its first rank.

Level: scalable
Diagnosis: one-key
"""

from mrjob.step import MRStep
from reference import PageRank


class CountsUnderOneKey(PageRank):
    def steps(self):
        read, _, *rest = super().steps()
        return [read, MRStep(mapper=self.to_one_key, reducer=self.count_and_start), *rest]

    def to_one_key(self, node, targets):
        yield None, (node, targets)

    def count_and_start(self, _, nodes):
        graph = dict(nodes)
        for node, targets in graph.items():
            self.add_to_totals(1 / len(graph), targets)
            yield node, (1 / len(graph), targets)


if __name__ == "__main__":
    CountsUnderOneKey.run()
