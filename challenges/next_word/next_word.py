"""How likely each word is to follow another. The task is in README.md."""

from mrdojo.job import LineJob, words  # noqa: F401


class NextWord(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, key, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    NextWord.run()
