"""For a few terms, how many lines have the term once, twice, and so on."""

from collections import Counter

from mrdojo.job import LineJob, words


def merged(histograms):
    """The sum of some histograms. A histogram is a list of (tf, number of lines) pairs."""
    lines_by_tf = Counter()
    for histogram in histograms:
        for tf, lines in histogram:
            lines_by_tf[tf] += lines
    return sorted(lines_by_tf.items())


class TfHistograms(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--terms", default="war,employment,listen", help="terms to count")

    def mapper_init(self):
        self.terms = set(words(self.options.terms))

    def mapper(self, docno, line):
        found = [word for word in words(line) if word in self.terms]
        if found:
            for term, tf in Counter(found).items():
                yield term, [(tf, 1)]  # The histogram of this one line.

    def combiner(self, term, histograms):
        # It takes histograms and yields one, so it may run any number of times, or never.
        yield term, merged(histograms)

    def reducer(self, term, histograms):
        yield term, merged(histograms)


if __name__ == "__main__":
    TfHistograms.run()
