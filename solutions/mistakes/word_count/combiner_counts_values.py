"""The combiner takes every value for a 1, which its own output is not.

Level: robust
Diagnosis: combiner-not-repeatable
"""

from reference import WordCount


class CombinerCountsValues(WordCount):
    def combiner(self, word, ones):
        yield word, len(list(ones))


if __name__ == "__main__":
    CombinerCountsValues.run()
