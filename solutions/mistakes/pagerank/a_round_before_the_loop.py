"""A first round is written out before the loop, which still runs all of its own.

Level: correct
Diagnosis: one-round-off
"""

from mrjob.step import MRStep
from reference import PageRank


class ARoundBeforeTheLoop(PageRank):
    def steps(self):
        read, start, *rest = super().steps()
        return [read, start, MRStep(mapper=self.send_shares, reducer=self.add_shares), *rest]


if __name__ == "__main__":
    ARoundBeforeTheLoop.run()
