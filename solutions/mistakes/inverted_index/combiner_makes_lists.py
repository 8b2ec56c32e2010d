"""The mapper yields postings and the combiner lists of them. The reducer can read only the
lists.

Level: robust
Diagnosis: combiner-changes-shape
"""

from reference import InvertedIndex


class CombinerMakesLists(InvertedIndex):
    def combiner(self, term, postings):
        yield term, list(postings)

    def reducer(self, term, lists):
        postings = []
        for part in lists:
            postings += part
        yield term, (len(postings), sorted(postings))


if __name__ == "__main__":
    CombinerMakesLists.run()
