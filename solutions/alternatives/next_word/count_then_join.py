"""Counts pairs and single words in one step, and joins each word's total to its pairs in a second.

A total is tagged 0 and a pair 1, so that SORT_VALUES puts the total first.
"""

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

TOTAL, PAIR = 0, 1


class NextWord(LineJob):
    SORT_VALUES = True

    def steps(self):
        return [
            MRStep(mapper=self.find_phrases, combiner=self.add_up, reducer=self.key_by_first),
            MRStep(reducer=self.divide),
        ]

    def find_phrases(self, docno, line):
        line_words = words(line)
        for place in range(len(line_words) - 1):
            yield line_words[place], 1
            yield " ".join(line_words[place : place + 2]), 1

    def add_up(self, phrase, counts):
        yield phrase, sum(counts)

    def key_by_first(self, phrase, counts):
        first, _, second = phrase.partition(" ")
        yield first, (PAIR if second else TOTAL, second, sum(counts))

    def divide(self, first, entries):
        _, _, total = next(entries)
        for _, second, count in entries:
            yield (first, second), count / total


if __name__ == "__main__":
    NextWord.run()
