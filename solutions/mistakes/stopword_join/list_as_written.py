"""Each line of the list is taken for one lower-case word.

Level: correct
Diagnosis: untidy-side-file
"""

from mrdojo.job import LineJob, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper_init(self):
        with open(self.options.stopwords, encoding="utf-8") as lines:
            self.stopwords = {line.strip() for line in lines}

    def mapper(self, docno, line):
        for word in words(line):
            if word not in self.stopwords:
                yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    StopwordJoin.run()
