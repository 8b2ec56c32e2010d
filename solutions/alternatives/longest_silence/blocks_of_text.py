"""Asks the shuffle for no order. Step 1 sorts a word's docnos within each 64 kB of the text.

It passes on only the docnos that can matter: a block's first and last, and those around its
greatest gap. Step 2 sorts the blocks, and looks at the gaps within and between them.
"""

from itertools import pairwise

from mrjob.step import MRStep

from mrdojo.job import LineJob, words

BLOCK_BYTES = 65_536


def greatest(gaps):
    """Of these (earlier, later) pairs, the earliest that is farthest apart."""
    return min(gaps, key=lambda gap: (gap[0] - gap[1], gap[0]))


class LongestSilence(LineJob):
    def steps(self):
        return [MRStep(mapper=self.locate, reducer=self.summarise), MRStep(reducer=self.join)]

    def locate(self, docno, line):
        for word in set(words(line)):
            yield f"{word} {docno // BLOCK_BYTES}", docno

    def summarise(self, key, docnos):
        docnos = sorted(docnos)
        widest = greatest(pairwise([docnos[0], *docnos]))
        yield key.split()[0], (docnos[0], docnos[-1], widest)

    def join(self, word, blocks):
        blocks = sorted(blocks)
        within = [widest for _, _, widest in blocks]
        between = [(before[1], after[0]) for before, after in pairwise(blocks)]
        earlier, later = greatest(within + between)
        if later > earlier:
            yield word, (later - earlier, earlier)


if __name__ == "__main__":
    LongestSilence.run()
