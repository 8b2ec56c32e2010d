"""The reducer is named `reduce`, so the combiner's partial counts are the output.

Level: robust
Diagnosis: never-called
"""

from reference import WordCount


class ReducerMisspelt(WordCount):
    reducer = None

    def reduce(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    ReducerMisspelt.run()
