"""Only the combiner drops stop words, and it need not run.

Level: robust
Diagnosis: combiner-required
"""

from reference import StopwordJoin

from mrdojo.job import words


class FiltersInCombiner(StopwordJoin):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def combiner_init(self):
        self.mapper_init()  # It loads the list.

    def combiner(self, word, counts):
        if word not in self.stopwords:
            yield word, sum(counts)


if __name__ == "__main__":
    FiltersInCombiner.run()
