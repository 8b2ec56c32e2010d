"""The fewest steps from one word to each of the others.

Three steps build the graph, as one record for each word: word -> (distance, neighbours). The
distance is None until the search reaches the word. Round 1 reaches the words that are one step from
the start, round 2 those that are two steps away, and so on.
"""

from argparse import ArgumentTypeError

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat, words


def one_word(text):
    if len(words(text)) != 1:
        raise ArgumentTypeError(f"must be one word, not {text!r}")
    return words(text)[0]


class WordLadder(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--start", type=one_word, required=True, help="the first word")

    def steps(self):
        return [
            MRStep(
                mapper_init=self.add_start,
                mapper=self.read_words,
                combiner=self.drop_repeats,
                reducer=self.make_patterns,
            ),
            MRStep(reducer=self.find_neighbours),
            MRStep(reducer=self.make_node),
            *repeat(
                MRStep(mapper=self.tell_neighbours, reducer=self.keep_nearest),
                while_counter=("words", "reached"),
            ),
            MRStep(mapper=self.keep_reached),
        ]

    def add_start(self):
        yield self.options.start, None  # It may not be in the text.

    def read_words(self, docno, line):
        for word in words(line):
            if len(word) == len(self.options.start):  # No step changes a word's length.
                yield word, None

    def drop_repeats(self, word, _):
        yield word, None

    def make_patterns(self, word, _):
        # "cold" and "cord" meet under "co*d". No word holds a *, so only neighbours can meet.
        for place in range(len(word)):
            yield word[:place] + "*" + word[place + 1 :], word

    def find_neighbours(self, pattern, matches):
        matches = list(matches)
        for word in matches:
            yield word, [other for other in matches if other != word]

    def make_node(self, word, groups):
        neighbours = []
        for group in groups:
            neighbours += group
        distance = 0 if word == self.options.start else None
        yield word, (distance, neighbours)

    def tell_neighbours(self, word, node):
        yield word, node  # The next round needs the graph too.
        distance, neighbours = node
        if distance == self.round - 1:  # Only the words that were just reached have news.
            for neighbour in neighbours:
                yield neighbour, (self.round, [])

    def keep_nearest(self, word, messages):
        distances, neighbours = [], []
        for distance, group in messages:
            neighbours += group
            if distance is not None:
                distances.append(distance)
        nearest = min(distances, default=None)
        if nearest == self.round:
            self.increment_counter("words", "reached")
        yield word, (nearest, neighbours)

    def keep_reached(self, word, node):
        distance, _ = node
        if distance is not None:
            yield word, distance


if __name__ == "__main__":
    WordLadder.run()
