"""Phrases that are made of the same letters. The task is in README.md."""

from mrjob.step import MRStep  # noqa: F401

from mrdojo.job import LineJob, ngram_row  # noqa: F401


class AnagramGroups(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, key, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    AnagramGroups.run()
