"""Needs no order at all. Each word's followers are dealt into buckets, so a stripe stays narrow.

Step 1 merges each bucket's stripe, and adds up each word's total. The mappers say which buckets a
word uses, so that its total can be copied to just those. Step 2 divides.
"""

from collections import Counter, defaultdict
from itertools import pairwise
from zlib import crc32

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

BUCKETS = 16


class NextWord(LineJob):
    def steps(self):
        return [
            MRStep(
                mapper_init=self.start,
                mapper=self.count,
                mapper_final=self.send_stripes,
                reducer=self.copy_totals,
            ),
            MRStep(reducer=self.divide),
        ]

    def start(self):
        self.stripes = defaultdict(Counter)

    def count(self, docno, line):
        for first, second in pairwise(words(line)):
            self.stripes[first, crc32(second.encode()) % BUCKETS][second] += 1

    def send_stripes(self):
        for (first, bucket), stripe in self.stripes.items():
            yield (first, bucket), stripe
            yield first, (bucket, stripe.total())

    def copy_totals(self, key, values):
        if isinstance(key, list):
            for stripe in values:
                yield key, stripe
            return
        sizes = Counter()
        for bucket, size in values:
            sizes[bucket] += size
        for bucket in sizes:
            yield (key, bucket), sizes.total()

    def divide(self, key, values):
        stripe = Counter()
        for value in values:
            if isinstance(value, dict):
                stripe.update(value)
            else:
                total = value
        for second, count in stripe.items():
            yield (key[0], second), count / total


if __name__ == "__main__":
    NextWord.run()
