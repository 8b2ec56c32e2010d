"""The reducer returns its record, and mrjob takes that for a sequence of records.

Level: correct
Diagnosis: return-for-yield
"""

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        return word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
