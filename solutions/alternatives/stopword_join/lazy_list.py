"""Loads the list on first use, with plain Python, and pins the number of reducers."""

from collections import Counter
from functools import cached_property
from pathlib import Path

from mrdojo.job import LineJob, words


class StopwordJoin(LineJob):
    JOBCONF = {"mapreduce.job.reduces": 16}

    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stopwords")

    @cached_property
    def stopwords(self):
        return frozenset(words(Path(self.options.stopwords).read_text(encoding="utf-8-sig")))

    def mapper(self, docno, line):
        yield from Counter(word for word in words(line) if word not in self.stopwords).items()

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    StopwordJoin.run()
