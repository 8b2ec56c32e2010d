"""Each term's weight in each line. The task is in README.md."""

from mrjob.step import MRStep  # noqa: F401

from mrdojo.job import LineJob, words  # noqa: F401


class TfIdf(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, term, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    TfIdf.run()
