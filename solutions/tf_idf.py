"""Each term's weight in each line. Every reducer needs N, so N is sent to every reducer."""

from collections import Counter
from math import log
from zlib import crc32

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

BUCKETS = 32
LINES = ""  # The key that counts lines. It is no word, and it sorts before every word.


class TfIdf(LineJob):
    SORT_VALUES = True  # So that N comes first in each bucket.

    def steps(self):
        return [
            MRStep(
                mapper_init=self.start_counting,
                mapper=self.postings,
                mapper_final=self.line_count,
                reducer=self.into_buckets,
            ),
            MRStep(reducer=self.weigh),
        ]

    def start_counting(self):
        self.lines = 0

    def postings(self, docno, line):
        tfs = Counter(words(line))
        self.lines += bool(tfs)
        for term, tf in tfs.items():
            yield term, (docno, tf)

    def line_count(self):
        yield LINES, self.lines  # This task's share of N.

    def into_buckets(self, term, values):
        if term == LINES:
            total = sum(values)
            for bucket in range(BUCKETS):
                yield bucket, (LINES, total)
        else:
            # Not hash(): that differs from one Python process to the next.
            yield crc32(term.encode()) % BUCKETS, (term, sorted(values))

    def weigh(self, bucket, entries):
        _, lines = next(entries)
        for term, postings in entries:
            idf = log(lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
