"""A total that equals --min-count is dropped.

Level: correct
Diagnosis: threshold-excluded
"""

from reference import NgramCounts


class StrictThreshold(NgramCounts):
    def reducer(self, ngram, counts):
        total = sum(counts)
        if total > self.options.min_count:
            yield ngram, total


if __name__ == "__main__":
    StrictThreshold.run()
