"""Stop words are counted and shuffled, and only then dropped.

Level: scalable
Diagnosis: late-filter
"""

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer_init(self):
        self.stopwords = set(words(" ".join(read_lines(self.options.stopwords))))

    def reducer(self, word, counts):
        if word not in self.stopwords:
            yield word, sum(counts)


if __name__ == "__main__":
    StopwordJoin.run()
