"""A heap of (count, word) drops its smallest entry, which in a tie is the word that should stay.

Level: correct
Diagnosis: wrong-side-of-a-tie
"""

from heapq import heappop, heappush

from reference import TopWords


class HeapDropsTheWrongWord(TopWords):
    def rank(self, word, counts):
        heappush(self.best, (sum(counts), word))
        if len(self.best) > self.options.top:
            heappop(self.best)

    def send_the_best(self):
        for count, word in self.best:
            yield None, (-count, word)


if __name__ == "__main__":
    HeapDropsTheWrongWord.run()
