"""Stop words are counted and shuffled, and only then dropped.

Level: scalable
Diagnosis: late-filter
"""

from reference import StopwordJoin

from mrdojo.job import words


class FiltersInReducer(StopwordJoin):
    def mapper(self, docno, line):
        for word in words(line):
            yield word, 1

    def reducer_init(self):
        self.mapper_init()  # It loads the list.

    def reducer(self, word, counts):
        if word not in self.stopwords:
            yield word, sum(counts)


if __name__ == "__main__":
    FiltersInReducer.run()
