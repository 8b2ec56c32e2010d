"""Moves the docno into the key, and has Hadoop partition by the term and sort by both.

A key travels as the text ["war", 14]. Cut at the space, its fields are the term and a number.
"""

from collections import Counter

from mrdojo.job import LineJob, words

HADOOP = "org.apache.hadoop.mapred.lib"


class InvertedIndex(LineJob):
    PARTITIONER = f"{HADOOP}.KeyFieldBasedPartitioner"
    JOBCONF = {
        "mapreduce.map.output.key.field.separator": " ",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
        "mapreduce.job.output.key.comparator.class": f"{HADOOP}.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2n",
    }

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield (term, docno), tf

    def reducer_init(self):
        self.term, self.postings = None, []

    def reducer(self, key, tfs):
        term, docno = key
        if term != self.term:
            yield from self.reducer_final()
            self.term, self.postings = term, []
        self.postings.append((docno, sum(tfs)))

    def reducer_final(self):
        if self.postings:
            yield self.term, (len(self.postings), self.postings)


if __name__ == "__main__":
    InvertedIndex.run()
