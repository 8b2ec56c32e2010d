"""Aho and Corasick's automaton, over words: it finds every phrase in one pass, with no going
back.
"""

from collections import Counter, deque

from mrdojo.job import LineJob, read_lines, words


class Automaton:
    """States are numbers. State 0 means that no phrase is under way."""

    def __init__(self, phrases):
        self.edges, self.ending = [{}], [[]]
        for phrase in phrases:
            self.add(phrase)
        # A state falls back to the state of its longest proper suffix. Shallow ones come first.
        self.fallback = [0] * len(self.edges)
        queue = deque(self.edges[0].values())
        while queue:
            state = queue.popleft()
            for word, child in self.edges[state].items():
                self.fallback[child] = self.step(self.fallback[state], word)
                self.ending[child] += self.ending[self.fallback[child]]
                queue.append(child)

    def add(self, phrase):
        state = 0
        for word in phrase:
            if word not in self.edges[state]:
                self.edges[state][word] = len(self.edges)
                self.edges.append({})
                self.ending.append([])
            state = self.edges[state][word]
        self.ending[state] = [" ".join(phrase)]

    def step(self, state, word):
        while state and word not in self.edges[state]:
            state = self.fallback[state]
        return self.edges[state].get(word, 0)

    def matches(self, spoken):
        state = 0
        for word in spoken:
            state = self.step(state, word)
            yield from self.ending[state]


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        phrases = [words(line) for line in read_lines(self.options.phrases)]
        self.automaton = Automaton([phrase for phrase in phrases if phrase])

    def mapper(self, docno, line):
        for phrase, count in Counter(self.automaton.matches(words(line))).items():
            yield phrase, (docno, count)

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
