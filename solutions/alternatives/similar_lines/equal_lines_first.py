"""Lines with the same words are grouped first, and each group is treated as one line."""

from itertools import combinations, product
from math import ceil

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class SimilarLines(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--threshold", type=float, default=0.8)

    def steps(self):
        return [
            MRStep(mapper=self.read, reducer=self.group),
            MRStep(reducer=self.count),
            MRStep(reducer=self.route),
            MRStep(reducer=self.compare),
            MRStep(reducer=self.first),
        ]

    def read(self, docno, line):
        if words(line):
            yield " ".join(sorted(set(words(line)))), docno

    def group(self, text, docnos):
        docnos = sorted(docnos)
        for word in text.split():
            yield word, docnos

    def count(self, word, groups):
        groups = list(groups)
        for docnos in groups:
            yield docnos, (len(groups), word)

    def route(self, docnos, counted):
        ordered = [word for _, word in sorted(counted)]
        least_shared = ceil(round(self.options.threshold * len(ordered), 6))
        for word in ordered[: len(ordered) - least_shared + 1]:
            yield word, (docnos, ordered)

    def compare(self, _, groups):
        groups = [(docnos, set(ordered)) for docnos, ordered in groups]
        for docnos, _ in groups:
            for pair in combinations(docnos, 2):
                yield pair, 1
        for (docnos, these), (others, those) in combinations(groups, 2):
            similarity = len(these & those) / len(these | those)
            if similarity >= self.options.threshold:
                for pair in product(docnos, others):
                    yield sorted(pair), similarity

    def first(self, pair, similarities):
        yield pair, next(similarities)


if __name__ == "__main__":
    SimilarLines.run()
