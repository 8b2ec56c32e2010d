"""At each word of the line, tries only the phrases that start with that word."""

from collections import Counter, defaultdict

from mrdojo.job import LineJob, read_lines, words


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases")

    def mapper_init(self):
        self.starting_with = defaultdict(set)
        for line in read_lines(self.options.phrases):
            if phrase := tuple(words(line)):
                self.starting_with[phrase[0]].add(phrase)

    def mapper(self, docno, line):
        spoken = tuple(words(line))
        for start, word in enumerate(spoken):
            for phrase in self.starting_with.get(word, ()):
                if spoken[start : start + len(phrase)] == phrase:
                    yield " ".join(phrase), docno

    def reducer(self, phrase, docnos):
        yield phrase, sorted(Counter(docnos).items())


if __name__ == "__main__":
    PhraseSearch.run()
