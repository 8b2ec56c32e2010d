"""The mapper numbers the lines itself, in place of using their docnos.

Level: correct
Diagnosis: line-number-for-docno
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper_init(self):
        self.number = 0

    def mapper(self, _, line):
        self.number += 1
        for term, tf in Counter(words(line)).items():
            yield term, (self.number, tf)

    def reducer(self, term, postings):
        postings = sorted(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
