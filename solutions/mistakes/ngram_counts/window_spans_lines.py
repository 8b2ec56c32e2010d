"""The window is never emptied, so ngrams run on from one line into the next.

Level: correct
Diagnosis: carried-across-lines
"""

from collections import deque

from reference import NgramCounts


class WindowSpansLines(NgramCounts):
    def mapper_init(self):
        self.window = deque(maxlen=self.options.n)

    def ngrams_of(self, items):
        ngrams = []
        for item in items:
            self.window.append(item)
            if len(self.window) == self.options.n:
                ngrams.append(" ".join(self.window))
        return ngrams


if __name__ == "__main__":
    WindowSpansLines.run()
