"""The textbook search, on words of every length. A node is white, then grey, then black."""

from itertools import permutations

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat, words


class WordLadder(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--start")

    def steps(self):
        return [
            MRStep(
                mapper_init=self.begin,
                mapper=self.collect,
                mapper_final=self.send_patterns,
                reducer=self.make_edges,
            ),
            MRStep(reducer=self.make_node),
            *repeat(MRStep(mapper=self.expand, reducer=self.merge), while_counter=("bfs", "grey")),
            MRStep(mapper=self.finish),
        ]

    def begin(self):
        self.seen = {self.options.start}

    def collect(self, _, line):
        self.seen.update(words(line))

    def send_patterns(self):
        for word in self.seen:
            for place in range(len(word)):
                yield f"{word[:place]}_{word[place + 1 :]}", word

    def make_edges(self, _, matches):
        matches = set(matches)
        yield from permutations(matches, 2)
        if self.options.start in matches:
            yield self.options.start, self.options.start

    def make_node(self, word, neighbours):
        colour = "grey" if word == self.options.start else "white"
        yield word, {"colour": colour, "distance": 0, "neighbours": list(neighbours)}

    def expand(self, word, node):
        if node["colour"] == "grey":
            self.increment_counter("bfs", "grey")
            node["colour"] = "black"
            for neighbour in node["neighbours"]:
                yield neighbour, node["distance"] + 1
        yield word, node

    def merge(self, word, values):
        offers = []
        for value in values:
            if isinstance(value, dict):
                node = value
            else:
                offers.append(value)
        if offers and node["colour"] == "white":
            node.update(colour="grey", distance=min(offers))
        yield word, node

    def finish(self, word, node):
        if node["colour"] == "black":
            yield word, node["distance"]


if __name__ == "__main__":
    WordLadder.run()
