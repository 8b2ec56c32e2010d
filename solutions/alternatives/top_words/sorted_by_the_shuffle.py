"""Lets the shuffle rank the candidates, for one pinned reducer that stops after K words.

Keys are sorted as text. So a count is subtracted from a large number, which leaves all keys equally
long, and the highest count first. The words that share a count are sorted in Python.
"""

from heapq import nsmallest

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

LARGE = 10**15 - 1


class TopWords(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--top", type=int, default=20)

    def steps(self):
        return [
            MRStep(mapper=self.find_words, combiner=self.add_up, reducer=self.add_up),
            MRStep(
                mapper_init=self.start,
                mapper=self.collect,
                mapper_final=self.nominate,
                reducer_init=self.open_places,
                reducer=self.fill_places,
                jobconf={"mapreduce.job.reduces": 1},
            ),
        ]

    def find_words(self, docno, line):
        for word in words(line):
            yield word, 1

    def add_up(self, word, counts):
        yield word, sum(counts)

    def start(self):
        self.totals = []

    def collect(self, word, count):
        self.totals.append((LARGE - count, word))

    def nominate(self):
        yield from nsmallest(self.options.top, self.totals)

    def open_places(self):
        self.places = self.options.top

    def fill_places(self, key, tied_words):
        for word in nsmallest(self.places, tied_words):
            self.places -= 1
            yield word, LARGE - key


if __name__ == "__main__":
    TopWords.run()
