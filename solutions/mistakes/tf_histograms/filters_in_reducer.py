"""A histogram is made and shuffled for every word, and the reducer throws nearly all of them
away.

Level: scalable
Diagnosis: late-filter
"""

from collections import Counter

from reference import TfHistograms, merged

from mrdojo.job import words


class FiltersInReducer(TfHistograms):
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, [(tf, 1)]

    def reducer_init(self):
        self.terms = set(words(self.options.terms))

    def reducer(self, term, histograms):
        if term in self.terms:
            yield term, merged(histograms)


if __name__ == "__main__":
    FiltersInReducer.run()
