"""The job is right, but its file's name hides the library that it needs.

Level: correct
Diagnosis: shadowed-module
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    WordCount.run()
