"""A map task reads a stretch of the text in order, so it can find the gaps inside that by itself.

For each word it sends its first docno, its last, and its greatest gap. The reducer sorts these few
summaries, and adds the gaps between them. A combiner could not merge them: the summaries that it
gets may not be neighbours.
"""

from mrdojo.job import LineJob, words


def joined(earlier, later):
    """The summary of two stretches in a row. Each is (first, last, gap, start of the gap)."""
    first, last, *gap_before = earlier
    next_first, next_last, *gap_after = later
    gap_between = [next_first - last, last]
    # Of equal gaps, max() returns the first.
    return first, next_last, *max(gap_before, gap_between, gap_after, key=lambda gap: gap[0])


class LongestSilence(LineJob):
    def mapper_init(self):
        self.summaries = {}

    def mapper(self, docno, line):
        for word in set(words(line)):
            summary = docno, docno, 0, docno
            if word in self.summaries:
                summary = joined(self.summaries[word], summary)
            self.summaries[word] = summary

    def mapper_final(self):
        yield from self.summaries.items()

    def reducer(self, word, summaries):
        whole, *others = sorted(summaries)
        for summary in others:
            whole = joined(whole, summary)
        _, _, gap, start = whole
        if gap:
            yield word, (gap, start)


if __name__ == "__main__":
    LongestSilence.run()
