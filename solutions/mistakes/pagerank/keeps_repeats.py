"""A node's targets are kept as they come, so a repeated edge gets a share each time.

Level: correct
Diagnosis: repeated-edges
"""

from reference import PageRank


class KeepsRepeats(PageRank):
    def gather_targets(self, node, targets):
        self.increment_counter("graph", "nodes")
        yield node, [target for target in targets if target is not None]


if __name__ == "__main__":
    KeepsRepeats.run()
