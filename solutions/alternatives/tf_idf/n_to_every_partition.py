"""One step. Each mapper sends its share of N to every bucket, under a key that sorts first
there.

A key travels as the text [7, "war"]. The partitioner looks only at what comes before the comma.
"""

from collections import Counter
from math import log
from zlib import crc32

from mrdojo.job import LineJob, words

BUCKETS = 16
LINES = ""


class TfIdf(LineJob):
    PARTITIONER = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
    JOBCONF = {
        "mapreduce.map.output.key.field.separator": ",",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
    }

    def mapper_init(self):
        self.lines = 0

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        if tfs:
            self.lines += 1
        for term, tf in tfs.items():
            yield (crc32(term.encode()) % BUCKETS, term), (docno, tf)

    def mapper_final(self):
        for bucket in range(BUCKETS):
            yield (bucket, LINES), self.lines

    def reducer(self, key, values):
        _, term = key
        if term == LINES:
            self.lines = sum(values)
        else:
            postings = sorted(values)
            idf = log(self.lines / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
