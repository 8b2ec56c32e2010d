"""The loop has lost its colon.

Level: correct
Diagnosis: syntax-error
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line)
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    WordCount.run()
