"""For each word, the greatest gap between two successive lines that hold it.

The shuffle sorts each word's docnos, so the reducer reads them one at a time and never holds them
all. This is called a secondary sort.
"""

from itertools import pairwise

from mrdojo.job import LineJob, words


class LongestSilence(LineJob):
    SORT_VALUES = True  # A combiner would undo this, so there is none.

    def mapper(self, docno, line):
        for word in set(words(line)):
            # Values are sorted as text. Zeros in front make that their order as numbers too.
            yield word, f"{docno:015}"

    def reducer(self, word, docnos):
        longest, start = 0, None
        for earlier, later in pairwise(map(int, docnos)):
            if later - earlier > longest:  # An equal gap does not replace an earlier one.
                longest, start = later - earlier, earlier
        if longest > 0:
            yield word, (longest, start)


if __name__ == "__main__":
    LongestSilence.run()
