"""The mapper yields its counts whenever it has a thousand, but never the ones left at the end.

Level: correct
Diagnosis: never-flushed
"""

from collections import Counter

from reference import WordCount

from mrdojo.job import words


class LastBatchLost(WordCount):
    def mapper_init(self):
        self.counts = Counter()

    def mapper(self, docno, line):
        self.counts.update(words(line))
        if len(self.counts) >= 1000:
            yield from self.counts.items()
            self.counts.clear()


if __name__ == "__main__":
    LastBatchLost.run()
