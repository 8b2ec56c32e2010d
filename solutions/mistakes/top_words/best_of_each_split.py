"""Each map task sends only the K words that are commonest in its own split.

Level: robust
Diagnosis: finished-early
"""

from collections import Counter

from mrjob.step import MRStep
from reference import TopWords

from mrdojo.job import words


class BestOfEachSplit(TopWords):
    def steps(self):
        return [
            MRStep(
                mapper_init=self.start,
                mapper=self.count,
                mapper_final=self.send_its_best,
                reducer=self.nominate,
            ),
            MRStep(reducer=self.choose),
        ]

    def start(self):
        self.counts = Counter()

    def count(self, docno, line):
        self.counts.update(words(line))

    def send_its_best(self):
        ranking = sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))
        yield from ranking[: self.options.top]

    def nominate(self, word, counts):
        yield None, (-sum(counts), word)


if __name__ == "__main__":
    BestOfEachSplit.run()
