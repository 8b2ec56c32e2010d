"""The mappers put the list in a global, which is empty in the reducers' processes.

Level: robust
Diagnosis: shared-state
"""

from reference import ReduceSideJoin

from mrdojo.job import words

STOPWORDS = set()


class ListInAGlobal(ReduceSideJoin):
    def mapper(self, docno, line):
        for word in words(line):
            if self.reading_a_list:
                STOPWORDS.add(word)
            else:
                yield word, 1

    def reducer(self, word, counts):
        if word not in STOPWORDS:
            yield word, sum(counts)


if __name__ == "__main__":
    ListInAGlobal.run()
