"""A histogram is made and shuffled for every word, and the reducer throws nearly all of them
away.

Level: scalable
Diagnosis: late-filter
"""

from collections import Counter

from mrdojo.job import LineJob, words


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen")

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, [(tf, 1)]

    def combiner(self, term, histograms):
        bars = Counter()
        for histogram in histograms:
            bars.update(dict(histogram))
        yield term, sorted(bars.items())

    def reducer_init(self):
        self.terms = set(words(self.options.terms))

    def reducer(self, term, histograms):
        if term in self.terms:
            yield from self.combiner(term, histograms)


if __name__ == "__main__":
    TfHistograms.run()
