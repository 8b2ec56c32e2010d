"""Where each phrase occurs. Every mapper holds the phrases as a trie.

A trie is a dict from each first word to another trie, which holds the ways to go on. The phrases
"we the people" and "we will" make this one:

    {"we": {"the": {"people": {END: "we the people"}},
            "will": {END: "we will"}}}

Following a line through it takes one lookup for each word, however many phrases there are.
"""

from collections import Counter

from mrdojo.job import LineJob, read_lines, words

END = ""  # The key of the phrase that ends here. No word is empty, so it cannot be taken for one.


def add_phrase(trie, phrase_words):
    node = trie
    for word in phrase_words:
        if word not in node:
            node[word] = {}
        node = node[word]
    node[END] = " ".join(phrase_words)


def phrases_in(line_words, trie):
    """Each phrase in the line, once for each place where it starts."""
    found = []
    for start, first_word in enumerate(line_words):
        if first_word not in trie:
            continue
        node = trie
        for position in range(start, len(line_words)):
            word = line_words[position]
            if word not in node:
                break
            node = node[word]
            if END in node:
                found.append(node[END])
    return found


class PhraseSearch(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--phrases", required=True, help="one phrase on each line")

    def mapper_init(self):
        self.trie = {}
        for line in read_lines(self.options.phrases):
            phrase_words = words(line)
            if phrase_words:
                add_phrase(self.trie, phrase_words)

    def mapper(self, docno, line):
        found = phrases_in(words(line), self.trie)
        if found:
            for phrase, occurrences in Counter(found).items():
                yield phrase, (docno, occurrences)

    def reducer(self, phrase, postings):
        yield phrase, sorted(postings)  # Values arrive in no promised order.


if __name__ == "__main__":
    PhraseSearch.run()
