"""Sends every total to one key, and lets a combiner thin them out on the way.

Choosing the best K may be done any number of times, on any part, so it makes a lawful combiner.
"""

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class TopWords(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--top", type=int, default=20)

    def steps(self):
        return [
            MRStep(mapper=self.find_words, combiner=self.add_up, reducer=self.add_up),
            MRStep(mapper=self.nominate, combiner=self.thin_out, reducer=self.choose),
        ]

    def find_words(self, docno, line):
        for word in words(line):
            yield word, 1

    def add_up(self, word, counts):
        yield word, sum(counts)

    def nominate(self, word, count):
        yield "top", (word, count)

    def thin_out(self, key, totals):
        for total in self.choose(key, totals):
            yield key, total

    def choose(self, _, totals):
        ranking = sorted(totals, key=lambda total: (-total[1], total[0]))
        yield from ranking[: self.options.top]


if __name__ == "__main__":
    TopWords.run()
