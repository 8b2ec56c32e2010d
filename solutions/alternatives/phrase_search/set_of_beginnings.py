"""Keeps every beginning of a phrase in a set, and reads on for as long as it is inside one."""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        self.phrases = {tuple(words(line)) for line in read_lines(self.options.phrases)}
        self.beginnings = set()
        for phrase in self.phrases:
            self.beginnings.update(phrase[:length] for length in range(1, len(phrase) + 1))

    def mapper(self, docno, line):
        line_words, found = tuple(words(line)), Counter()
        for start in range(len(line_words)):
            for end in range(start + 1, len(line_words) + 1):
                stretch = line_words[start:end]
                if stretch not in self.beginnings:
                    break
                if stretch in self.phrases:
                    found[" ".join(stretch)] += 1
        for phrase, occurrences in found.items():
            yield phrase, (docno, occurrences)

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
