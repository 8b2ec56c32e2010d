"""The textbook join: SORT_VALUES puts the list's mark first, so the reducer holds nothing."""

from collections import Counter

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words

LIST, TEXT = "a", "b"  # Tags, in the order in which they must arrive.


class ReduceSideJoin(LineJob):
    SORT_VALUES = True

    def mapper_init(self):
        name = jobconf_from_env("mapreduce.map.input.file")
        self.tag = LIST if name.endswith(".stop") else TEXT
        self.counts = Counter()

    def mapper(self, docno, line):
        self.counts.update(words(line))

    def mapper_final(self):
        for word, count in self.counts.items():
            yield word, (self.tag, count)

    def reducer(self, word, tagged):
        tag, first = next(tagged)
        if tag == TEXT:
            yield word, first + sum(count for _, count in tagged)


if __name__ == "__main__":
    ReduceSideJoin.run()
