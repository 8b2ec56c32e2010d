"""The K commonest words, in order.

Step 1 counts. A word that is not among the best K of its own reducer cannot be among the best K of
all, so each reducer passes on only those. Step 2 chooses among them.

Words are ranked as (-count, word). The smallest of those is the commonest, and ties go by word.
"""

from argparse import ArgumentTypeError
from bisect import insort
from heapq import nsmallest

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


def positive(text):
    if int(text) < 1:
        raise ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


class TopWords(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--top", type=positive, default=20, help="how many words to list")

    def steps(self):
        return [
            MRStep(
                mapper=self.find_words,
                combiner=self.add_up,
                reducer_init=self.start_ranking,
                reducer=self.rank,
                reducer_final=self.send_the_best,
            ),
            MRStep(reducer=self.choose),
        ]

    def find_words(self, docno, line):
        for word in words(line):
            yield word, 1

    def add_up(self, word, counts):
        yield word, sum(counts)

    def start_ranking(self):
        self.best = []

    def rank(self, word, counts):
        # Only here is a total whole, so no earlier task may drop a word.
        insort(self.best, (-sum(counts), word))  # The list stays sorted.
        del self.best[self.options.top :]

    def send_the_best(self):
        for candidate in self.best:
            yield None, candidate  # One key, so that they all meet in one reducer.

    def choose(self, _, candidates):
        for negative_count, word in nsmallest(self.options.top, candidates):
            yield word, -negative_count


if __name__ == "__main__":
    TopWords.run()
