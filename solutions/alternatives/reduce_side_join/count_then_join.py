"""Counts each side first, and joins the totals in a second step. Repr keeps the keys as tuples."""

from collections import Counter

from mrjob.compat import jobconf_from_env
from mrjob.protocol import ReprProtocol
from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class ReduceSideJoin(LineJob):
    INTERNAL_PROTOCOL = ReprProtocol

    def steps(self):
        return [
            MRStep(mapper=self.tag, combiner=self.add_up, reducer=self.key_by_word),
            MRStep(reducer=self.join),
        ]

    def tag(self, docno, line):
        side = "list" if jobconf_from_env("mapreduce.map.input.file").endswith(".stop") else "text"
        for word, count in Counter(words(line)).items():
            yield (word, side), count

    def add_up(self, key, counts):
        yield key, sum(counts)

    def key_by_word(self, key, counts):
        word, side = key
        yield word, (side, sum(counts))

    def join(self, word, sides):
        totals = dict(sides)
        if "list" not in totals:
            yield word, totals["text"]


if __name__ == "__main__":
    ReduceSideJoin.run()
