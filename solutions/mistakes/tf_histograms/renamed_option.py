"""The option is declared under another name than the README's.

Level: correct
Diagnosis: missing-option
"""

from collections import Counter

from mrdojo.job import LineJob, words


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--words", default="war,employment,listen")

    def mapper_init(self):
        self.terms = set(words(self.options.words))

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            if term in self.terms:
                yield term, [(tf, 1)]

    def reducer(self, term, histograms):
        bars = Counter()
        for histogram in histograms:
            bars.update(dict(histogram))
        yield term, sorted(bars.items())

    combiner = reducer


if __name__ == "__main__":
    TfHistograms.run()
