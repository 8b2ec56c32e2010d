"""The window stops one place before the end of the line.

Level: correct
Diagnosis: last-ngram-dropped
"""

from reference import NgramCounts


class StopsOneShort(NgramCounts):
    def ngrams_of(self, items):
        n = self.options.n
        return [" ".join(items[start : start + n]) for start in range(len(items) - n)]


if __name__ == "__main__":
    StopsOneShort.run()
