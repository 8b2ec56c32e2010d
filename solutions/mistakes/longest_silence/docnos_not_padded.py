"""The shuffle sorts the docnos as they are written, so 10 comes before 9.

Level: correct
Diagnosis: sorted-as-text
"""

from reference import LongestSilence

from mrdojo.job import words


class DocnosNotPadded(LongestSilence):
    def mapper(self, docno, line):
        for word in set(words(line)):
            yield word, docno


if __name__ == "__main__":
    DocnosNotPadded.run()
