"""Neighbouring words, with a tuple for a key."""

from itertools import pairwise

from mrjob.job import MRJob


class Pairs(MRJob):
    def mapper(self, _, line):
        for pair in pairwise(line.lower().split()):
            yield pair, 1

    def combiner(self, pair, counts):
        yield pair, sum(counts)

    def reducer(self, pair, counts):
        yield pair, sum(counts)


if __name__ == "__main__":
    Pairs.run()
