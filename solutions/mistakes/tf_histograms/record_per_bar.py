"""The reducer yields each bar as a record, where one record should hold them all.

Level: correct
Diagnosis: repeated-key
"""

from reference import TfHistograms, merged


class RecordPerBar(TfHistograms):
    def reducer(self, term, histograms):
        for bar in merged(histograms):
            yield term, [bar]


if __name__ == "__main__":
    RecordPerBar.run()
