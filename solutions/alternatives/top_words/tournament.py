"""Deals the words into buckets, which are the heats of a tournament. Their winners meet in a final.

No reducer remembers anything from one key to the next.
"""

from collections import Counter
from zlib import crc32

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

HEATS = 64


class TopWords(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--top", type=int, default=20)

    def steps(self):
        return [
            MRStep(
                mapper_init=self.start, mapper=self.count, mapper_final=self.deal, reducer=self.heat
            ),
            MRStep(reducer=self.winners),
        ]

    def start(self):
        self.counts = Counter()

    def count(self, docno, line):
        self.counts.update(words(line))

    def deal(self):
        for word, count in self.counts.items():
            yield crc32(word.encode()) % HEATS, (word, count)

    def heat(self, number, counts):
        for winner in self.winners(number, counts):
            yield "final", winner

    def winners(self, _, counts):
        totals = Counter()
        for word, count in counts:
            totals[word] += count
        # Python's sort leaves ties as they were, which here is in order of code point.
        for word in sorted(sorted(totals), key=totals.get, reverse=True)[: self.options.top]:
            yield word, totals[word]


if __name__ == "__main__":
    TopWords.run()
