"""Repeats within a line are added up, but every line still sends records of its own.

Level: scalable
Diagnosis: no-local-aggregation
"""

from collections import Counter

from reference import NgramCounts


class AddsUpWithinALine(NgramCounts):
    combiner = None

    def mapper(self, docno, line):
        counts = Counter()
        for ngram, count in super().mapper(docno, line):
            counts[ngram] += count
        yield from counts.items()


if __name__ == "__main__":
    AddsUpWithinALine.run()
