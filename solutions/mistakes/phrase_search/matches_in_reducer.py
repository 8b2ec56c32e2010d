"""Every line crosses the network, to be searched on the other side.

Level: scalable
Diagnosis: late-filter
"""

from mrjob.step import MRStep
from reference import PhraseSearch


class MatchesInReducer(PhraseSearch):
    def steps(self):
        return [
            MRStep(mapper=self.pass_on, reducer_init=self.mapper_init, reducer=self.search),
            MRStep(reducer=self.reducer),
        ]

    def pass_on(self, docno, line):
        yield docno, line

    def search(self, docno, lines):
        for line in lines:
            yield from self.mapper(docno, line)


if __name__ == "__main__":
    MatchesInReducer.run()
