"""A node does not send itself its targets, so after one round the graph has no edges.

Level: correct
Diagnosis: graph-lost
"""

from reference import PageRank


class ForgetsTheGraph(PageRank):
    def send_shares(self, node, record):
        rank, targets = record
        yield node, (0, [])
        for target in targets:
            yield target, (rank / len(targets), [])


if __name__ == "__main__":
    ForgetsTheGraph.run()
