"""The mapper's keys are lists of words, and only the combiner turns them into text.

Level: robust
Diagnosis: combiner-changes-key
"""

from reference import NgramCounts


class CombinerJoinsTheKey(NgramCounts):
    def mapper(self, docno, line):
        for ngram, count in super().mapper(docno, line):
            yield ngram.split(), count

    def combiner(self, ngram_words, counts):
        yield " ".join(ngram_words), sum(counts)


if __name__ == "__main__":
    CombinerJoinsTheKey.run()
