"""Phrases are filed by their first word, so those that begin alike are still tried one by one.

Level: scalable
Diagnosis: cross-product
"""

from collections import Counter, defaultdict

from reference import PhraseSearch

from mrdojo.job import read_lines, words


class FirstWordIndex(PhraseSearch):
    def mapper_init(self):
        self.starting_with = defaultdict(set)
        for line in read_lines(self.options.phrases):
            phrase = tuple(words(line))
            if phrase:
                self.starting_with[phrase[0]].add(phrase)

    def mapper(self, docno, line):
        line_words, found = tuple(words(line)), Counter()
        for start, word in enumerate(line_words):
            for phrase in self.starting_with.get(word, ()):
                if line_words[start : start + len(phrase)] == phrase:
                    found[" ".join(phrase)] += 1
        for phrase, occurrences in found.items():
            yield phrase, (docno, occurrences)


if __name__ == "__main__":
    FirstWordIndex.run()
