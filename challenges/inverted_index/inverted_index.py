"""For each term, the lines that hold it and how often. The task is in README.md."""

from mrdojo.job import LineJob, words  # noqa: F401


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, term, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    InvertedIndex.run()
