"""How often each word occurs."""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner(self, word, counts):
        # A sum of partial sums is the same sum, so this may run any number of times, or never.
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
