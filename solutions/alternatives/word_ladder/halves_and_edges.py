"""Neighbours agree in one half or the other. An edge is a record, dropped once it has been used."""

from itertools import permutations
from operator import ne

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat, words


class WordLadder(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--start")

    def steps(self):
        return [
            MRStep(mapper=self.read, combiner=self.distinct, reducer=self.make_edges),
            *repeat(MRStep(reducer=self.follow_edges), while_counter=("edges", "followed")),
            MRStep(reducer=self.finish),
        ]

    def read(self, _, line):
        for word in [self.options.start, *words(line)]:
            if len(word) == len(self.options.start):
                middle = len(word) // 2
                yield ("left", word[:middle]), word
                yield ("right", word[middle:]), word

    def distinct(self, half, matches):
        for word in set(matches):
            yield half, word

    def make_edges(self, _, matches):
        matches = set(matches)
        if self.options.start in matches:
            yield self.options.start, 0
        for word, other in permutations(matches, 2):
            if sum(map(ne, word, other)) == 1:
                yield word, other

    def follow_edges(self, word, values):
        """A value is a distance, or a neighbour that has not been told yet."""
        values = list(values)
        distance = min((value for value in values if isinstance(value, int)), default=None)
        if distance is not None:
            yield word, distance
        for neighbour in (value for value in values if isinstance(value, str)):
            if distance is None:
                yield word, neighbour
            else:
                self.increment_counter("edges", "followed")
                yield neighbour, distance + 1

    def finish(self, word, values):
        distances = [value for value in values if isinstance(value, int)]
        if distances:
            yield word, min(distances)


if __name__ == "__main__":
    WordLadder.run()
