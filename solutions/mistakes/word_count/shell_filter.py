"""Blank lines are dropped by a shell command, which a graded job cannot start.

Level: correct
Diagnosis: unsupported-feature
"""

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class WordCount(LineJob):
    def steps(self):
        return [
            MRStep(
                mapper_pre_filter="grep .",
                mapper=self.mapper,
                combiner=self.combiner,
                reducer=self.reducer,
            )
        ]

    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


if __name__ == "__main__":
    WordCount.run()
