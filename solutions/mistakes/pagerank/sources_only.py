"""A name becomes a node only if an edge starts there, and other shares are thrown away.

Level: correct
Diagnosis: nodes-lost
"""

from reference import PageRank


class SourcesOnly(PageRank):
    def read_edge(self, docno, line):
        if line:
            source, target = line.split("\t")
            yield source, target

    def add_shares(self, node, messages):
        messages = list(messages)
        if any(targets for _, targets in messages):
            yield from super().add_shares(node, messages)


if __name__ == "__main__":
    SourcesOnly.run()
