"""Every occurrence of every word crosses the network as a record of its own.

Level: scalable
Diagnosis: no-local-aggregation
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
