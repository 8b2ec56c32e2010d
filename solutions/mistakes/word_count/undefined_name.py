"""The reducer uses a name that does not exist.

Level: correct
Diagnosis: NameError
"""

from reference import WordCount


class UndefinedName(WordCount):
    def reducer(self, word, counts):
        yield word, sum(values)  # noqa: F821


if __name__ == "__main__":
    UndefinedName.run()
