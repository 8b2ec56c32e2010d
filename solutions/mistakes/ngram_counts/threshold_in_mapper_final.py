"""Each map task drops the ngrams that are rare in its own split.

Level: robust
Diagnosis: finished-early
"""

from collections import Counter

from reference import NgramCounts


class ThresholdInMapperFinal(NgramCounts):
    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        for ngram, count in super().mapper(docno, line):
            self.counts[ngram] += count

    def mapper_final(self):
        for ngram, count in self.counts.items():
            if count >= self.options.min_count:
                yield ngram, count


if __name__ == "__main__":
    ThresholdInMapperFinal.run()
