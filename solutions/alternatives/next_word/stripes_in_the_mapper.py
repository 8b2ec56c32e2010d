"""Each map task builds a stripe for each word: a table of its followers in this split.

It sends the stripe's total and then its entries one by one. SORT_VALUES puts the totals first and
equal followers side by side. There is no combiner, which would undo that sorting.
"""

from collections import Counter, defaultdict
from itertools import groupby, pairwise

from mrdojo.job import LineJob, words


class NextWord(LineJob):
    SORT_VALUES = True

    def mapper_init(self):
        self.stripes = defaultdict(Counter)

    def mapper(self, docno, line):
        for first, second in pairwise(words(line)):
            self.stripes[first][second] += 1

    def mapper_final(self):
        for first, stripe in self.stripes.items():
            yield first, ("", stripe.total())
            for entry in stripe.items():
                yield first, entry

    def reducer(self, first, entries):
        for second, same in groupby(entries, key=lambda entry: entry[0]):
            count = sum(part for _, part in same)
            if second == "":
                total = count
            else:
                yield (first, second), count / total


if __name__ == "__main__":
    NextWord.run()
