"""Each bar has its own key, and the reducer counts on being sent all the bars of a term.

Level: robust
Diagnosis: one-reducer
"""

from collections import Counter, defaultdict

from reference import TfHistograms

from mrdojo.job import words


class GathersBarsAcrossKeys(TfHistograms):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            if term in self.terms:
                yield (term, tf), 1

    def combiner(self, bar, counts):
        yield bar, sum(counts)

    def reducer_init(self):
        self.histograms = defaultdict(list)

    def reducer(self, bar, counts):
        term, tf = bar
        self.histograms[term].append((tf, sum(counts)))

    def reducer_final(self):
        for term, bars in self.histograms.items():
            yield term, sorted(bars)


if __name__ == "__main__":
    GathersBarsAcrossKeys.run()
