"""Sends N to 3,000 buckets. That is a lot for a small input, but no more for a large one."""

from collections import Counter
from math import log
from zlib import crc32

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

BUCKETS = 3000
LINES = ""


class TfIdf(LineJob):
    def steps(self):
        first = MRStep(
            mapper_init=self.start, mapper=self.index, mapper_final=self.finish, reducer=self.deal
        )
        return [first, MRStep(reducer=self.weigh)]

    def start(self):
        self.lines = 0

    def index(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            self.lines += 1
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def finish(self):
        yield LINES, self.lines

    def deal(self, key, values):
        if key == LINES:
            n = sum(values)
            for bucket in range(BUCKETS):
                yield bucket, (LINES, n)
        else:
            yield crc32(key.encode()) % BUCKETS, (key, sorted(values))

    def weigh(self, bucket, entries):
        index = dict(entries)
        n = index.pop(LINES)
        for term, postings in index.items():
            yield term, [(docno, tf * log(n / len(postings))) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
