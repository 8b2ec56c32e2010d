"""How likely each word is to follow another.

Each pair's count must be divided by its first word's total. The mappers count that total too,
under a key that reaches the reducer just before the pairs do. So the reducer keeps only one number.
This is called order inversion: the total arrives before the things that it is the total of.
"""

from itertools import pairwise

from mrdojo.job import LineJob, words

ANY_WORD = ""  # It is no word, and it sorts before every word.


class NextWord(LineJob):
    # A key travels as the text ["we", "can"]. The part before the space picks its reducer.
    PARTITIONER = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
    JOBCONF = {
        "mapreduce.map.output.key.field.separator": " ",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
    }

    def mapper(self, docno, line):
        for first, second in pairwise(words(line)):
            yield (first, second), 1
            yield (first, ANY_WORD), 1

    def combiner(self, pair, counts):
        yield pair, sum(counts)

    def reducer(self, pair, counts):
        first, second = pair
        if second == ANY_WORD:
            self.total = sum(counts)
        else:
            yield pair, sum(counts) / self.total


if __name__ == "__main__":
    NextWord.run()
