"""The histograms travel as dicts, whose integer keys arrive as text.

Level: correct
Diagnosis: int-key-became-text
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
                yield term, {tf: 1}

    def combiner(self, term, histograms):
        yield term, sum(map(Counter, histograms), Counter())

    def reducer(self, term, histograms):
        yield term, sorted(sum(map(Counter, histograms), Counter()).items())


if __name__ == "__main__":
    TfHistograms.run()
