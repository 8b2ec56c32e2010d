"""A phrase travels as its place in a list that was made from a set, which differs in each task.

Level: robust
Diagnosis: hash-order
"""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        lines = read_lines(self.options.phrases)
        self.phrases = list({" ".join(words(line)) for line in lines} - {""})
        self.numbers = {phrase: number for number, phrase in enumerate(self.phrases)}
        self.lengths = {len(phrase.split()) for phrase in self.phrases}

    reducer_init = mapper_init

    def mapper(self, docno, line):
        spoken = words(line)
        for n in self.lengths:
            windows = (" ".join(spoken[i : i + n]) for i in range(len(spoken) - n + 1))
            for phrase, count in Counter(w for w in windows if w in self.numbers).items():
                yield self.numbers[phrase], (docno, count)

    def reducer(self, number, postings):
        yield self.phrases[number], sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
