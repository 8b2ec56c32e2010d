"""A phrase travels as its place in a list that was made from a set, which differs in each task.

Level: robust
Diagnosis: hash-order
"""

from reference import PhraseSearch

from mrdojo.job import read_lines, words


class KeyFromSetOrder(PhraseSearch):
    def number_the_phrases(self):
        lines = read_lines(self.options.phrases)
        self.phrases = list({" ".join(words(line)) for line in lines} - {""})
        self.numbers = {phrase: number for number, phrase in enumerate(self.phrases)}

    def mapper_init(self):
        super().mapper_init()
        self.number_the_phrases()

    def mapper(self, docno, line):
        for phrase, posting in super().mapper(docno, line):
            yield self.numbers[phrase], posting

    def reducer_init(self):
        self.number_the_phrases()

    def reducer(self, number, postings):
        yield self.phrases[number], sorted(postings)


if __name__ == "__main__":
    KeyFromSetOrder.run()
