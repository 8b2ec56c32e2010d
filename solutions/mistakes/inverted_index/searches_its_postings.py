"""Before it adds a posting, the reducer looks through all those that it has.

Level: scalable
Diagnosis: slows-down
"""

from reference import InvertedIndex


class SearchesItsPostings(InvertedIndex):
    def reducer(self, term, values):
        postings = []
        for posting in values:
            if posting not in postings:
                postings.append(posting)
        yield term, (len(postings), sorted(postings))


if __name__ == "__main__":
    SearchesItsPostings.run()
