"""The mapper saves up every line of its split, and counts only when it has them all.

Level: scalable
Diagnosis: holds-its-input
"""

from collections import Counter

from reference import WordCount

from mrdojo.job import words


class CountsAtTheEnd(WordCount):
    def mapper_init(self):
        self.lines = []

    def mapper(self, docno, line):
        self.lines.append(line)

    def mapper_final(self):
        yield from Counter(words(" ".join(self.lines))).items()


if __name__ == "__main__":
    CountsAtTheEnd.run()
