"""The mapper yields tfs and the combiner bars. The reducer can read only the bars.

Level: robust
Diagnosis: combiner-changes-shape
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
        for term, tf in Counter(words(line)).items():
            if term in self.terms:
                yield term, tf

    def combiner(self, term, tfs):
        for bar in Counter(tfs).items():
            yield term, bar

    def reducer(self, term, partial_bars):
        bars = Counter()
        for tf, lines in partial_bars:
            bars[tf] += lines
        yield term, sorted(bars.items())


if __name__ == "__main__":
    TfHistograms.run()
