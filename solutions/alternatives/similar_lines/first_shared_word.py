"""A pair is reported only under the rarest word that it shares, so no step has to drop repeats.

The prefix is a word longer than it need be, and lines of very different sizes are not compared.
"""

from mrjob.step import MRStep

from mrdojo.job import LineJob, words


class SimilarLines(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--threshold", type=float, default=0.8)

    def steps(self):
        return [
            MRStep(mapper=self.read, combiner=self.merge, reducer=self.count),
            MRStep(reducer=self.route),
            MRStep(reducer=self.compare),
        ]

    def read(self, docno, line):
        for word in words(line):
            yield word, [docno]

    def merge(self, word, lists):
        yield word, list({docno for docnos in lists for docno in docnos})

    def count(self, word, lists):
        [(_, docnos)] = self.merge(word, lists)
        for docno in docnos:
            yield docno, f"{len(docnos):012} {word}"

    def route(self, docno, ranked_words):
        ranked_words = sorted(ranked_words)
        length = int((1 - self.options.threshold) * len(ranked_words)) + 2
        for ranked_word in ranked_words[:length]:
            yield ranked_word, (len(ranked_words), docno, ranked_words)

    def compare(self, ranked_word, lines):
        lines = [(size, docno, set(ranked_words)) for size, docno, ranked_words in sorted(lines)]
        for place, (size, docno, these) in enumerate(lines):
            for other_size, other, those in lines[place + 1 :]:
                if size / other_size < self.options.threshold:
                    break
                shared = these & those
                similarity = len(shared) / (size + other_size - len(shared))
                if similarity >= self.options.threshold and min(shared) == ranked_word:
                    yield sorted([docno, other]), similarity


if __name__ == "__main__":
    SimilarLines.run()
