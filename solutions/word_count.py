"""How often each word occurs."""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    # A sum of partial sums is the same sum, so the reducer can serve as the combiner.
    combiner = reducer


if __name__ == "__main__":
    WordCount.run()
