"""add_passthru_arg sends the list's path to the tasks, but not the list.

Level: robust
Diagnosis: undeclared-file
"""

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--stopwords")

    def mapper_init(self):
        self.stopwords = set(words(" ".join(read_lines(self.options.stopwords))))

    def mapper(self, docno, line):
        for word in words(line):
            if word not in self.stopwords:
                yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    StopwordJoin.run()
