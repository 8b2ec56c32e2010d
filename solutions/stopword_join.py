"""Word counts without the stop words: a replicated join, in which every mapper has the list."""

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords", required=True, help="every word in it is a stop word")

    def mapper_init(self):
        lines = read_lines(self.options.stopwords)
        self.stopwords = {word for line in lines for word in words(line)}

    def mapper(self, docno, line):
        for word in words(line):
            if word not in self.stopwords:
                yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    StopwordJoin.run()
