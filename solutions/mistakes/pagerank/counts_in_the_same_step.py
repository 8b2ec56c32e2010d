"""A round's mappers add up the dead ends' rank, and its reducers read that counter at once.

Level: correct
Diagnosis: counter-read-too-soon
"""

from reference import SCALE, PageRank


class CountsInTheSameStep(PageRank):
    def add_to_totals(self, rank, targets):
        self.increment_counter("graph", "nodes")

    def send_shares(self, node, record):
        rank, targets = record
        if not targets:
            self.increment_counter("graph", "rank in dead ends", round(rank * SCALE))
        yield from super().send_shares(node, record)


if __name__ == "__main__":
    CountsInTheSameStep.run()
