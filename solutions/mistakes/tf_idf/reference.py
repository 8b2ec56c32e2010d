"""Each term's weight in each line.

Every weight needs N, the number of lines, and no task sees them all. So step 1 counts N beside
the postings. It then deals the terms into buckets, and sends a copy of N to each bucket. Step 2
weighs each bucket's terms.
"""

from collections import Counter
from math import log
from zlib import crc32

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

BUCKETS = 32  # Up to this many reducers can share the work of step 2.
LINES = ""  # The key that counts lines. It is no word, and it sorts before every word.


def bucket_of(term):
    # Python's own hash() will not do: it differs from one task to the next.
    return crc32(term.encode()) % BUCKETS


class TfIdf(LineJob):
    SORT_VALUES = True  # This makes (LINES, N) the first value of each bucket.

    def steps(self):
        return [
            MRStep(
                mapper_init=self.start_counting,
                mapper=self.find_postings,
                mapper_final=self.send_line_count,
                reducer=self.deal_into_buckets,
            ),
            MRStep(reducer=self.weigh),
        ]

    def start_counting(self):
        self.lines = 0

    def find_postings(self, docno, line):
        line_words = words(line)
        if line_words:
            self.lines += 1
        for term, tf in Counter(line_words).items():
            yield term, (docno, tf)

    def send_line_count(self):
        yield LINES, self.lines  # This task's share of N.

    def deal_into_buckets(self, key, values):
        if key == LINES:
            n = sum(values)
            for bucket in range(BUCKETS):
                yield bucket, (LINES, n)
        else:
            postings = sorted(values)
            yield bucket_of(key), (key, postings)

    def weigh(self, bucket, entries):
        # N comes first, so each term is weighed as it arrives, and the bucket is never held whole.
        _, n = next(entries)
        for term, postings in entries:
            idf = log(n / len(postings))
            yield term, [(docno, tf * idf) for docno, tf in postings]


if __name__ == "__main__":
    TfIdf.run()
