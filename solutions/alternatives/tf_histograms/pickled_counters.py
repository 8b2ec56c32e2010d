"""Sends Counters through the shuffle. Pickle, unlike JSON, keeps their type and integer keys."""

from collections import Counter

from mrjob.protocol import PickleProtocol

from mrdojo.job import LineJob, words


class TfHistograms(LineJob):
    INTERNAL_PROTOCOL = PickleProtocol

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen")

    def mapper_init(self):
        self.terms = set(words(self.options.terms))

    def mapper(self, docno, line):
        tfs = Counter(words(line))
        for term in self.terms & tfs.keys():
            yield term, Counter({tfs[term]: 1})

    def combiner(self, term, histograms):
        yield term, sum(histograms, Counter())

    def reducer(self, term, histograms):
        yield term, sorted(sum(histograms, Counter()).items())


if __name__ == "__main__":
    TfHistograms.run()
