"""Only docnos go to the prefix words. The pairs that meet there then fetch both lines' words."""

from fractions import Fraction
from itertools import combinations

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class SimilarLines(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--threshold", type=Fraction, default=Fraction(4, 5))

    def steps(self):
        return [
            MRStep(mapper=self.read, reducer=self.count),
            MRStep(reducer=self.index),
            MRStep(reducer=self.propose),
            MRStep(reducer=self.attach),
            MRStep(reducer=self.verify),
        ]

    def read(self, docno, line):
        for word in set(words(line)):
            yield word, docno

    def count(self, word, docnos):
        docnos = list(docnos)
        for docno in docnos:
            yield docno, {"count": len(docnos), "word": word}

    def index(self, docno, entries):
        ordered = [e["word"] for e in sorted(entries, key=lambda e: (e["count"], e["word"]))]
        yield docno, {"words": ordered}
        may_lack = int((1 - self.options.threshold) * len(ordered))
        for word in ordered[: may_lack + 1]:
            yield word, docno

    def propose(self, key, values):
        if isinstance(key, int):
            yield key, next(values)
            return
        for docno, later in combinations(sorted(values), 2):
            yield docno, {"partner": later}
            yield later, {"partner": docno}

    def attach(self, docno, values):
        values = list(values)
        [line_words] = [value["words"] for value in values if "words" in value]
        for partner in {value["partner"] for value in values if "partner" in value}:
            yield sorted([docno, partner]), line_words

    def verify(self, pair, both):
        these, those = map(set, both)
        similarity = Fraction(len(these & those), len(these | those))
        if similarity >= self.options.threshold:
            yield pair, float(similarity)


if __name__ == "__main__":
    SimilarLines.run()
