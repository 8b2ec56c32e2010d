"""N counts every line, whether it has words or not.

Level: correct
Diagnosis: wordless-lines-counted
"""

from collections import Counter

from reference import TfIdf

from mrdojo.job import words


class CountsBlankLines(TfIdf):
    def find_postings(self, docno, line):
        self.lines += 1
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)


if __name__ == "__main__":
    CountsBlankLines.run()
