"""Words that are equally rare stay in the order in which they arrive, which may differ by line.

Level: robust
Diagnosis: value-order
"""

from reference import SimilarLines


class TiesAsTheyCome(SimilarLines):
    def in_order(self, counted_words):
        return [word for _, word in sorted(counted_words, key=lambda counted: counted[0])]


if __name__ == "__main__":
    TiesAsTheyCome.run()
