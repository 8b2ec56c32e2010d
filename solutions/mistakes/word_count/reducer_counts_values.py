"""A combiner was added, but the reducer still takes every value for a 1.

Level: correct
Diagnosis: combiner-changes-answer
"""

from reference import WordCount


class ReducerCountsValues(WordCount):
    def reducer(self, word, ones):
        yield word, len(list(ones))


if __name__ == "__main__":
    ReducerCountsValues.run()
