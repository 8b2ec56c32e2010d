"""For each term, the lines that hold it and how often."""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        # A line is never split between tasks, so its counts are final here.
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def reducer(self, term, postings):
        postings = sorted(postings)  # Values arrive in no promised order.
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
