"""The reducer prints its totals and yields nothing.

Level: correct
Diagnosis: print-for-yield
"""

from reference import WordCount


class ReducerPrints(WordCount):
    def reducer(self, word, counts):
        print(word, sum(counts))


if __name__ == "__main__":
    ReducerPrints.run()
