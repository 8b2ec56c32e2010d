"""The df counts occurrences, where it should count lines.

Level: correct
Diagnosis: tf-for-df
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        postings = sorted(postings)
        yield term, (sum(tf for _, tf in postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
