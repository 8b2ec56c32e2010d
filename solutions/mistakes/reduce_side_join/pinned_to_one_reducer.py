"""The job asks for a single reducer, which is then sent the whole list.

Level: scalable
Diagnosis: whole-list-in-one-task
"""

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words


class ReduceSideJoin(LineJob):
    JOBCONF = {"mapreduce.job.reduces": 1}

    def mapper(self, docno, line):
        listed = jobconf_from_env("mapreduce.map.input.file").endswith(".stop")
        for word in words(line):
            yield word, "stop" if listed else 1

    def combiner(self, word, values):
        values = list(values)
        yield word, "stop" if "stop" in values else sum(values)

    def reducer(self, word, values):
        values = list(values)
        if "stop" not in values:
            yield word, sum(values)


if __name__ == "__main__":
    ReduceSideJoin.run()
