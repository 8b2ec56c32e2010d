"""The first step is a word count whose words are (term, tf) pairs. The second gathers the bars."""

from collections import Counter

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen")

    def steps(self):
        return [
            MRStep(
                mapper_init=self.read_terms,
                mapper=self.find_terms,
                combiner=self.add_up,
                reducer=self.key_by_term,
            ),
            MRStep(reducer=self.gather),
        ]

    def read_terms(self):
        self.terms = set(words(self.options.terms))

    def find_terms(self, docno, line):
        for term, tf in Counter(word for word in words(line) if word in self.terms).items():
            yield (term, tf), 1

    def add_up(self, bar, counts):
        yield bar, sum(counts)

    def key_by_term(self, bar, counts):
        term, tf = bar
        yield term, (tf, sum(counts))

    def gather(self, term, bars):
        yield term, sorted(bars)


if __name__ == "__main__":
    TfHistograms.run()
