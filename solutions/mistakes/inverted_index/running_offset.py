"""The mapper works out byte offsets by adding up line lengths, and starts from 0 in every task.

Level: robust
Diagnosis: carried-across-lines
"""

from reference import InvertedIndex


class RunningOffset(InvertedIndex):
    def mapper_init(self):
        self.offset = 0

    def mapper(self, docno, line):
        yield from super().mapper(self.offset, line)
        self.offset += len(line.encode()) + 1


if __name__ == "__main__":
    RunningOffset.run()
