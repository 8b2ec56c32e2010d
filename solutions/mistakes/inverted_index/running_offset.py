"""The mapper works out byte offsets by adding up line lengths, and starts from 0 in every task.

Level: robust
Diagnosis: carried-across-lines
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper_init(self):
        self.offset = 0

    def mapper(self, _, line):
        for term, tf in Counter(words(line)).items():
            yield term, (self.offset, tf)
        self.offset += len(line.encode()) + 1

    def reducer(self, term, postings):
        postings = sorted(postings)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
