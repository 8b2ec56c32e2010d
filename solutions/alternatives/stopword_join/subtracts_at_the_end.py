"""Counts every word of its split, and looks at the list only once, just before the shuffle."""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        self.counts.update(words(line))

    def mapper_final(self):
        for line in read_lines(self.options.stopwords):
            for word in words(line):
                self.counts.pop(word, None)
        yield from self.counts.items()

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    StopwordJoin.run()
