"""The search always runs for six rounds, however long the ladders are.

Level: correct
Diagnosis: search-stops-early
"""

from mrjob.step import MRStep
from reference import WordLadder

from mrdojo.job import repeat


class SixRounds(WordLadder):
    def steps(self):
        *building, _, last = super().steps()
        search = MRStep(mapper=self.tell_neighbours, reducer=self.keep_nearest)
        return [*building, *repeat(search, times=6), last]


if __name__ == "__main__":
    SixRounds.run()
