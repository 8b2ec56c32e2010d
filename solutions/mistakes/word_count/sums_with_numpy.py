"""NumPy is on the laptop, but not on the workers.

Level: correct
Diagnosis: forbidden-import
"""

import numpy
from reference import WordCount


class SumsWithNumpy(WordCount):
    def reducer(self, word, counts):
        yield word, int(numpy.sum(list(counts)))


if __name__ == "__main__":
    SumsWithNumpy.run()
