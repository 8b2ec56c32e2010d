"""Where each phrase occurs. Every mapper holds the phrases as a trie and walks each line once."""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words

END = None  # In a trie node, the key of the phrase that ends there.


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases", required=True, help="one phrase on each line")

    def mapper_init(self):
        self.trie = {}
        for phrase in filter(None, map(words, read_lines(self.options.phrases))):
            node = self.trie
            for word in phrase:
                node = node.setdefault(word, {})
            node[END] = " ".join(phrase)

    def matches(self, line_words):
        """Each phrase, once for each place where it starts. The list's length plays no part."""
        for start, word in enumerate(line_words):
            node, following = self.trie.get(word), start + 1
            while node:
                if END in node:
                    yield node[END]
                node = following < len(line_words) and node.get(line_words[following])
                following += 1

    def mapper(self, docno, line):
        if found := list(self.matches(words(line))):
            for phrase, occurrences in Counter(found).items():
                yield phrase, (docno, occurrences)

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)


if __name__ == "__main__":
    PhraseSearch.run()
