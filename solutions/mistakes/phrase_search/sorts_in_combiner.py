"""Each task's postings are sorted, but the reducer joins those lists as they arrive.

Level: robust
Diagnosis: value-order
"""

from itertools import chain

from reference import PhraseSearch


class SortsInCombiner(PhraseSearch):
    def mapper(self, docno, line):
        for phrase, posting in super().mapper(docno, line):
            yield phrase, [posting]

    def combiner(self, phrase, lists):
        yield phrase, sorted(chain.from_iterable(lists))

    def reducer(self, phrase, lists):
        yield phrase, list(chain.from_iterable(lists))


if __name__ == "__main__":
    SortsInCombiner.run()
