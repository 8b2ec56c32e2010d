"""The dead ends' ranks are added up in each round for the next, but not before the first.

Level: correct
Diagnosis: dead-ends
"""

from reference import PageRank


class NoTotalForRoundOne(PageRank):
    def start_equal(self, node, targets):
        self.increment_counter("graph", "nodes")
        yield node, (1 / self.previous_count("graph", "nodes"), targets)


if __name__ == "__main__":
    NoTotalForRoundOne.run()
