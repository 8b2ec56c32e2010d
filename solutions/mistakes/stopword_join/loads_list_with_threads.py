"""The list is read by a pool of threads, which a graded job may not start.

Level: correct
Diagnosis: not-allowed
"""

from concurrent.futures import ThreadPoolExecutor

from mrdojo.job import LineJob, read_lines, words


class StopwordJoin(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    def mapper_init(self):
        with ThreadPoolExecutor(2) as pool:
            self.stopwords = set().union(*pool.map(words, read_lines(self.options.stopwords)))

    def mapper(self, docno, line):
        for word in words(line):
            if word not in self.stopwords:
                yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    StopwordJoin.run()
