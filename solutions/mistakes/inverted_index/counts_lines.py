"""The mapper numbers the lines itself, in place of using their docnos.

Level: correct
Diagnosis: line-number-for-docno
"""

from reference import InvertedIndex


class CountsLines(InvertedIndex):
    def mapper_init(self):
        self.number = 0

    def mapper(self, docno, line):
        self.number += 1
        yield from super().mapper(self.number, line)


if __name__ == "__main__":
    CountsLines.run()
