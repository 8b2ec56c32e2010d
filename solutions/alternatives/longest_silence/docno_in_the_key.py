"""Moves the docno into the key. Hadoop partitions by the word, and sorts docnos as numbers.

A key travels as the text ["war", 14]. Cut at the space, its fields are the word and a number. The
reducer is called once for each docno, and remembers where it has got to.
"""

from mrdojo.job import LineJob, words

HADOOP = "org.apache.hadoop.mapred.lib"


class LongestSilence(LineJob):
    PARTITIONER = f"{HADOOP}.KeyFieldBasedPartitioner"
    JOBCONF = {
        "mapreduce.map.output.key.field.separator": " ",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
        "mapreduce.job.output.key.comparator.class": f"{HADOOP}.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2n",
    }

    def mapper(self, docno, line):
        for word in set(words(line)):
            yield (word, docno), None

    def reducer_init(self):
        self.word, self.previous, self.longest = None, None, None

    def reducer(self, key, _):
        word, docno = key
        if word != self.word:
            yield from self.reducer_final()
            self.word, self.longest = word, None
        elif self.longest is None or docno - self.previous > self.longest[0]:
            self.longest = docno - self.previous, self.previous
        self.previous = docno

    def reducer_final(self):
        if self.longest:
            yield self.word, self.longest


if __name__ == "__main__":
    LongestSilence.run()
