"""The plain job, with a student's debugging prints and counters left in.

The prints go to standard error: on a cluster, standard output is the shuffle.
"""

import sys

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper_init(self):
        print("a map task starts", file=sys.stderr)

    def mapper(self, docno, line):
        found = words(line)
        if not found:
            print(f"no words at byte {docno}: {line!r}", file=sys.stderr)
            self.increment_counter("lines", "without words")
        for word in found:
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        total = sum(counts)
        if total > 1000:
            self.increment_counter("words", "very common")
        yield word, total


if __name__ == "__main__":
    WordCount.run()
