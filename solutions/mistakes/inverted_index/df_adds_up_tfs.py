"""The df counts occurrences, where it should count lines.

Level: correct
Diagnosis: tf-for-df
"""

from reference import InvertedIndex


class DfAddsUpTfs(InvertedIndex):
    def reducer(self, term, postings):
        postings = sorted(postings)
        yield term, (sum(tf for _, tf in postings), postings)


if __name__ == "__main__":
    DfAddsUpTfs.run()
