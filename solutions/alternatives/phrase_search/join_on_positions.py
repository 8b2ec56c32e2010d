"""Joins the text's words with the phrases' words, as a search engine's positional index does.

Each match of one word is a vote for the place where the phrase would have to start. The phrase
is there if all of its words vote for that place.
"""

from collections import Counter, defaultdict

from mrjob.step import MRStep

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def steps(self):
        return [
            MRStep(mapper=self.positions, reducer_init=self.index_phrases, reducer=self.vote),
            MRStep(reducer=self.count_votes),
        ]

    def positions(self, docno, line):
        for position, word in enumerate(words(line)):
            yield word, (docno, position)

    def index_phrases(self):
        self.uses = defaultdict(set)
        for phrase in map(words, read_lines(self.options.phrases)):
            for offset, word in enumerate(phrase):
                self.uses[word].add((" ".join(phrase), offset))

    def vote(self, word, places):
        if word in self.uses:
            places = list(places)
            for phrase, offset in self.uses[word]:
                yield phrase, [(docno, position - offset) for docno, position in places]

    def count_votes(self, phrase, ballots):
        votes = Counter((docno, start) for ballot in ballots for docno, start in ballot)
        needed = len(phrase.split())
        found = Counter(docno for (docno, _), count in votes.items() if count == needed)
        if found:
            yield phrase, sorted(found.items())


if __name__ == "__main__":
    PhraseSearch.run()
