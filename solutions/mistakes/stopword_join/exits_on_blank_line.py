"""A blank line is taken for the end of the input, and ends the task's process.

Level: correct
Diagnosis: early-exit
"""

import sys

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper_init(self):
        self.stopwords = set(words(" ".join(read_lines(self.options.stopwords))))

    def mapper(self, docno, line):
        if not line:
            sys.exit()
        for word in words(line):
            if word not in self.stopwords:
                yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    StopwordJoin.run()
