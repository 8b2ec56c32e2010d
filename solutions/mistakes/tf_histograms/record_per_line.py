"""Each line that has a term sends a record of its own.

Level: scalable
Diagnosis: no-local-aggregation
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

    def reducer(self, term, tfs):
        yield term, sorted(Counter(tfs).items())


if __name__ == "__main__":
    TfHistograms.run()
