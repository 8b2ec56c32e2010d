"""Counts each word on both sides at once. Pairs of counts add up in any order, any number of
times.
"""

from collections import Counter

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words


def added(pairs):
    in_text, in_lists = zip(*pairs, strict=True)
    return sum(in_text), sum(in_lists)


class ReduceSideJoin(LineJob):
    def mapper(self, docno, line):
        listed = jobconf_from_env("mapreduce.map.input.file").endswith(".stop")
        for word, count in Counter(words(line)).items():
            yield word, (0, count) if listed else (count, 0)

    def combiner(self, word, pairs):
        yield word, added(pairs)

    def reducer(self, word, pairs):
        in_text, in_lists = added(pairs)
        if not in_lists:
            yield word, in_text


if __name__ == "__main__":
    ReduceSideJoin.run()
