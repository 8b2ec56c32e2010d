"""The reducer returns its record, and mrjob takes that for a sequence of records.

Level: correct
Diagnosis: return-for-yield
"""

from reference import WordCount


class ReducerReturns(WordCount):
    def reducer(self, word, counts):
        return word, sum(counts)


if __name__ == "__main__":
    ReducerReturns.run()
