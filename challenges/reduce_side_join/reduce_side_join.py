"""Word counts without the stop words, when the list is an input too. The task is in README.md."""

from mrjob.compat import jobconf_from_env  # noqa: F401

from mrdojo.job import LineJob, words  # noqa: F401


class ReduceSideJoin(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, word, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    ReduceSideJoin.run()
