"""A combiner drops a line's repeats. But with a combiner, Hadoop no longer sorts the values.

Level: robust
Diagnosis: value-order
"""

from itertools import groupby

from reference import LongestSilence

from mrdojo.job import words


class CombinerUndoesTheSort(LongestSilence):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, f"{docno:015}"

    def combiner(self, word, docnos):
        for docno, _ in groupby(docnos):
            yield word, docno


if __name__ == "__main__":
    CombinerUndoesTheSort.run()
