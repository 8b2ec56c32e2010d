"""The last word of a line is paired with the first word of the next.

Level: correct
Diagnosis: carried-across-lines
"""

from reference import NextWord

from mrdojo.job import words


class PairsAcrossLines(NextWord):
    def mapper_init(self):
        self.last_word = ""

    def mapper(self, docno, line):
        yield from super().mapper(docno, f"{self.last_word} {line}")
        for word in words(line):
            self.last_word = word


if __name__ == "__main__":
    PairsAcrossLines.run()
