"""Word counts without the stop words, when the list is an input too: a join in the reducers."""

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words

STOP = "stop"  # A value is this mark or a count.


class ReduceSideJoin(LineJob):
    def mapper_init(self):
        self.reading_a_list = jobconf_from_env("mapreduce.map.input.file", "").endswith(".stop")

    def mapper(self, docno, line):
        for word in words(line):
            yield word, STOP if self.reading_a_list else 1

    def combiner(self, word, values):
        # Without this, one reducer would get every "the" in the text, only to drop them all.
        yield word, joined(values)

    def reducer(self, word, values):
        total = joined(values)
        if total != STOP:
            yield word, total


def joined(values):
    """STOP if it is among the values, wherever it comes; otherwise their sum."""
    total = 0
    for value in values:
        if value == STOP:
            return STOP
        total += value
    return total


if __name__ == "__main__":
    ReduceSideJoin.run()
