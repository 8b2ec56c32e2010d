"""The mapper yields postings and the combiner lists of them. The reducer can read only the
lists.

Level: robust
Diagnosis: combiner-changes-shape
"""

from collections import Counter

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)

    def combiner(self, term, postings):
        yield term, list(postings)

    def reducer(self, term, lists):
        postings = sorted(posting for part in lists for posting in part)
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
