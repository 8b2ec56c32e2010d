"""A line that lacks a term adds to a bar for a tf of 0.

Level: correct
Diagnosis: zero-bar
"""

from collections import Counter

from mrdojo.job import LineJob, words


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen")

    def mapper_init(self):
        self.terms = set(words(self.options.terms))

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        for term in self.terms:
            yield term, [(tfs[term], 1)]

    def reducer(self, term, histograms):
        bars = Counter()
        for histogram in histograms:
            bars.update(dict(histogram))
        yield term, sorted(bars.items())

    combiner = reducer


if __name__ == "__main__":
    TfHistograms.run()
