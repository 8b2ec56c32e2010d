"""A helper class does the adding up, in the mapper and again in the reducer."""

from collections import Counter

from mrdojo.job import LineJob, words


class Histogram:
    def __init__(self):
        self.lines_by_tf = Counter()

    def add(self, tf, lines=1):
        self.lines_by_tf[tf] += lines

    def bars(self):
        return sorted(self.lines_by_tf.items())


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen")

    def mapper_init(self):
        self.histograms = {term: Histogram() for term in words(self.options.terms)}

    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            if term in self.histograms:
                self.histograms[term].add(tf)

    def mapper_final(self):
        for term, histogram in self.histograms.items():
            for bar in histogram.bars():
                yield term, bar

    def reducer(self, term, bars):
        histogram = Histogram()
        for tf, lines in bars:
            histogram.add(tf, lines)
        yield term, histogram.bars()


if __name__ == "__main__":
    TfHistograms.run()
