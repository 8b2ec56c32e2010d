"""Word counts without the stop words, when the list is an input too: a join in the reducers."""

from mrjob.compat import jobconf_from_env

from mrdojo.job import LineJob, words

STOP = "stop"  # A value is either a count, or this mark, which says that the word is on a list.


def joined(values):
    """STOP if it is among the values, wherever it comes. Otherwise, their sum."""
    total = 0
    for value in values:
        if value == STOP:
            return STOP
        total += value
    return total


class ReduceSideJoin(LineJob):
    def mapper_init(self):
        file_name = jobconf_from_env("mapreduce.map.input.file", "")
        self.reading_a_list = file_name.endswith(".stop")

    def mapper(self, docno, line):
        for word in words(line):
            if self.reading_a_list:
                yield word, STOP
            else:
                yield word, 1

    def combiner(self, word, values):
        # Without this, one reducer would get every "the" in the text, only to drop them all.
        yield word, joined(values)

    def reducer(self, word, values):
        total = joined(values)
        if total != STOP:
            yield word, total


if __name__ == "__main__":
    ReduceSideJoin.run()
