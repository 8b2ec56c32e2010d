"""Dicts have had no iteritems since Python 2.

Level: correct
Diagnosis: python-2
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
        for term, tf in Counter(words(line)).iteritems():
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
