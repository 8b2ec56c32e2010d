"""The mappers put the list in a global, which is empty in the reducers' processes.

Level: correct
Diagnosis: shared-state
"""

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words

STOPWORDS = set()


class ReduceSideJoin(LineJob):
    def mapper(self, docno, line):
        if jobconf_from_env("mapreduce.map.input.file").endswith(".stop"):
            STOPWORDS.update(words(line))
        else:
            for word in words(line):
                yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        if word not in STOPWORDS:
            yield word, sum(counts)


if __name__ == "__main__":
    ReduceSideJoin.run()
