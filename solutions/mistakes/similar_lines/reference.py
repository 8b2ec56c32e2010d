"""The pairs of lines that have nearly the same words.

Each line's words are sorted with the rarest first. Two similar lines must share one of the first
few, their prefix, so a line is compared only with those that it meets under these words.
"""

from argparse import ArgumentTypeError
from itertools import combinations
from math import ceil

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

MARGIN = 1e-9  # In floats, 0.56 * 25 is a little over 14, and would be rounded up to 15.


def share(text):
    if not 0 < float(text) <= 1:
        raise ArgumentTypeError(f"must be above 0 and at most 1, not {text}")
    return float(text)


class SimilarLines(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--threshold", type=share, default=0.8, help="least similarity")

    def steps(self):
        return [
            MRStep(mapper=self.read_words, reducer=self.count_lines),
            MRStep(reducer=self.send_to_prefix),
            MRStep(reducer=self.compare),
            MRStep(reducer=self.report_once),
        ]

    def read_words(self, docno, line):
        for word in set(words(line)):
            yield word, docno

    def count_lines(self, word, docnos):
        docnos = list(docnos)
        for docno in docnos:
            yield docno, (len(docnos), word)

    def send_to_prefix(self, docno, counted_words):
        line_words = self.in_order(counted_words)
        for word in line_words[: self.prefix_length(len(line_words))]:
            yield word, (docno, line_words)

    def in_order(self, counted_words):
        # Equal counts are sorted by their words, so that every line breaks a tie the same way.
        return [word for _, word in sorted(counted_words)]

    def prefix_length(self, size):
        """One more than the number of a line's words that a similar line can lack."""
        least_shared = ceil(self.options.threshold * size - MARGIN)
        return size - least_shared + 1

    def compare(self, word, lines):
        words_of = {docno: set(line_words) for docno, line_words in lines}
        for docno, later in combinations(sorted(words_of), 2):
            these, those = words_of[docno], words_of[later]
            similarity = len(these & those) / len(these | those)
            if similarity >= self.options.threshold:
                yield (docno, later), similarity

    def report_once(self, pair, similarities):
        yield pair, max(similarities)  # They are all the same: one for each shared prefix word.


if __name__ == "__main__":
    SimilarLines.run()
