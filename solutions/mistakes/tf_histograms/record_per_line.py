"""Each line that has a term sends a record of its own.

Level: scalable
Diagnosis: no-local-aggregation
"""

from reference import TfHistograms


class RecordPerLine(TfHistograms):
    combiner = None


if __name__ == "__main__":
    RecordPerLine.run()
