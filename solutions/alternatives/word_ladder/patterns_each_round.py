"""No edge is ever stored. In each round, the words meet under their patterns again."""

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat, words

FAR = 10**6


class WordLadder(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--start")

    def steps(self):
        return [
            MRStep(mapper=self.read, combiner=self.least, reducer=self.least),
            *repeat(
                MRStep(mapper=self.scatter, reducer=self.relax),
                MRStep(reducer=self.least),
                while_counter=("search", "improved"),
            ),
            MRStep(mapper=self.finish),
        ]

    def read(self, _, line):
        yield self.options.start, 0
        for word in words(line):
            if len(word) == len(self.options.start):
                yield word, FAR

    def least(self, word, distances):
        yield word, min(distances)

    def scatter(self, word, distance):
        for place in range(len(word)):
            yield (word[:place], word[place + 1 :]), (distance, word)

    def relax(self, _, members):
        members = list(members)
        offer = min(members)[0] + 1
        for distance, word in members:
            if offer < distance:
                self.increment_counter("search", "improved")
            yield word, min(distance, offer)

    def finish(self, word, distance):
        if distance < FAR:
            yield word, distance


if __name__ == "__main__":
    WordLadder.run()
