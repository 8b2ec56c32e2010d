"""The right words are chosen, but they come out with the commonest last.

Level: correct
Diagnosis: output-order
"""

from reference import TopWords


class CommonestLast(TopWords):
    def choose(self, key, candidates):
        chosen = super().choose(key, candidates)
        yield from sorted(chosen, key=lambda record: record[1])


if __name__ == "__main__":
    CommonestLast.run()
