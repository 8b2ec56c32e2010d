"""The list is opened and read again for every line.

Level: scalable
Diagnosis: side-file-reread
"""

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper(self, docno, line):
        stopwords = set(words(" ".join(read_lines(self.options.stopwords))))
        for word in words(line):
            if word not in stopwords:
                yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    StopwordJoin.run()
