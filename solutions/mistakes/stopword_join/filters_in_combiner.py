"""Only the combiner drops stop words, and it need not run.

Level: robust
Diagnosis: combiner-required
"""

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner_init(self):
        self.stopwords = set(words(" ".join(read_lines(self.options.stopwords))))

    def combiner(self, word, counts):
        if word not in self.stopwords:
            yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    StopwordJoin.run()
