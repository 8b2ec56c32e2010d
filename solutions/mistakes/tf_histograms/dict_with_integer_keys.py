"""The histograms travel as dicts, whose integer keys arrive as text.

Level: correct
Diagnosis: int-key-became-text
"""

from reference import TfHistograms, merged


class DictWithIntegerKeys(TfHistograms):
    def mapper(self, docno, line):
        for term, histogram in super().mapper(docno, line):
            yield term, dict(histogram)

    def combiner(self, term, tables):
        yield term, dict(merged(table.items() for table in tables))

    def reducer(self, term, tables):
        yield term, merged(table.items() for table in tables)


if __name__ == "__main__":
    DictWithIntegerKeys.run()
