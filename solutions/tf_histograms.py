"""For a few terms, how many lines have the term once, twice, and so on."""

from collections import Counter

from mrdojo.job import LineJob, words


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen", help="terms to count")

    def mapper_init(self):
        self.terms = set(words(self.options.terms))

    def mapper(self, docno, line):
        line_words = words(line)
        for term in self.terms.intersection(line_words):
            yield term, [(line_words.count(term), 1)]  # The histogram of one line.

    def reducer(self, term, histograms):
        lines_by_tf = Counter()
        for histogram in histograms:
            for tf, lines in histogram:
                lines_by_tf[tf] += lines
        yield term, sorted(lines_by_tf.items())

    # Histograms in, one histogram out: it can run any number of times, or never.
    combiner = reducer


if __name__ == "__main__":
    TfHistograms.run()
