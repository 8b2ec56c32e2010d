"""The mapper yields tfs and the combiner bars. The reducer can read only the bars.

Level: robust
Diagnosis: combiner-changes-shape
"""

from collections import Counter

from reference import TfHistograms

from mrdojo.job import words


class CombinerMakesBars(TfHistograms):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            if term in self.terms:
                yield term, tf

    def combiner(self, term, tfs):
        yield term, list(Counter(tfs).items())


if __name__ == "__main__":
    CombinerMakesBars.run()
