"""Every word's total goes to the last reducer, though only K of them can win.

Level: scalable
Diagnosis: one-key
"""

from reference import TopWords


class SendsTheVocabulary(TopWords):
    def rank(self, word, counts):
        yield None, (-sum(counts), word)


if __name__ == "__main__":
    SendsTheVocabulary.run()
