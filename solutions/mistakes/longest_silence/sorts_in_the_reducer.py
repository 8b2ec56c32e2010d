"""The reducer sorts the docnos itself, and must hold them all to do so.

Level: scalable
Diagnosis: holds-its-input
"""

from reference import LongestSilence


class SortsInTheReducer(LongestSilence):
    SORT_VALUES = False

    def reducer(self, word, docnos):
        yield from super().reducer(word, sorted(docnos))


if __name__ == "__main__":
    SortsInTheReducer.run()
