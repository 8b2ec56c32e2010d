"""Each map task indexes its own split, and the reducers merge the sorted lists."""

import heapq
from collections import Counter, defaultdict

from mrdojo.job import LineJob, words


class InvertedIndex(LineJob):
    def mapper_init(self):
        self.index = defaultdict(Counter)

    def mapper(self, docno, line):
        for term in words(line):
            self.index[term][docno] += 1

    def mapper_final(self):
        for term, tfs in self.index.items():
            yield term, sorted(tfs.items())

    def reducer(self, term, lists):
        postings = list(heapq.merge(*lists))
        yield term, (len(postings), postings)


if __name__ == "__main__":
    InvertedIndex.run()
