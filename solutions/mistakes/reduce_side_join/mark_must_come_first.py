"""The reducer looks for the list's mark only in the first value, and the list may be read last.

Level: correct
Diagnosis: value-order
"""

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words


class ReduceSideJoin(LineJob):
    def mapper(self, docno, line):
        listed = jobconf_from_env("mapreduce.map.input.file").endswith(".stop")
        for word in words(line):
            yield word, 0 if listed else 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        if first := next(counts):
            yield word, first + sum(counts)


if __name__ == "__main__":
    ReduceSideJoin.run()
