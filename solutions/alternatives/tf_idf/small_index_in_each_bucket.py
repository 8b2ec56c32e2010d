"""Each mapper deals its postings into buckets, and sends its count of lines along with each.

A reducer holds one bucket in memory, so a larger input needs more buckets.
"""

from collections import Counter, defaultdict
from math import log
from zlib import crc32

from mrdojo.job import LineJob, words

BUCKETS = 24


class TfIdf(LineJob):
    def mapper_init(self):
        self.lines = 0
        self.buckets = [defaultdict(list) for _ in range(BUCKETS)]

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            self.lines += 1
        for term, tf in tfs.items():
            self.buckets[crc32(term.encode()) % BUCKETS][term].append((docno, tf))

    def mapper_final(self):
        for number, index in enumerate(self.buckets):
            yield number, (self.lines, index)

    def reducer(self, number, parts):
        lines, index = 0, defaultdict(list)
        for share, part in parts:
            lines += share
            for term, postings in part.items():
                index[term] += postings
        for term, postings in index.items():
            idf = log(lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in sorted(postings)]


if __name__ == "__main__":
    TfIdf.run()
