"""A window starts at every word, even where too few words follow.

Level: correct
Diagnosis: short-ngram
"""

from reference import NgramCounts


class RunsOffTheEnd(NgramCounts):
    def ngrams_of(self, items):
        n = self.options.n
        return [" ".join(items[start : start + n]) for start in range(len(items))]


if __name__ == "__main__":
    RunsOffTheEnd.run()
