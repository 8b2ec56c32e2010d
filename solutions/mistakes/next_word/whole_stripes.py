"""Each word has one stripe, a table of all its followers, which the reducer must hold.

Level: scalable
Diagnosis: holds-the-followers
"""

from collections import Counter
from itertools import pairwise

from mrdojo.job import LineJob, words


def merged(stripes):
    whole = Counter()
    for stripe in stripes:
        whole.update(stripe)
    return whole


class WholeStripes(LineJob):
    def mapper(self, docno, line):
        for first, second in pairwise(words(line)):
            yield first, {second: 1}

    def combiner(self, first, stripes):
        yield first, merged(stripes)

    def reducer(self, first, stripes):
        stripe = merged(stripes)
        total = stripe.total()
        for second, count in stripe.items():
            yield (first, second), count / total


if __name__ == "__main__":
    WholeStripes.run()
