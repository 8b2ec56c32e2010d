"""For each word, the greatest gap between two lines that hold it. The task is in README.md."""

from mrdojo.job import LineJob, words  # noqa: F401


class LongestSilence(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, word, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    LongestSilence.run()
