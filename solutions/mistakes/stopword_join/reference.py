"""Word counts without the stop words: a replicated join, in which every mapper has the list."""

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords", required=True, help="every word in it is a stop word")

    def mapper_init(self):
        # This runs once in each task. A set is as quick to search when it is long as when short.
        self.stopwords = set()
        for line in read_lines(self.options.stopwords):
            self.stopwords.update(words(line))

    def mapper(self, docno, line):
        for word in words(line):
            if word not in self.stopwords:
                yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    StopwordJoin.run()
