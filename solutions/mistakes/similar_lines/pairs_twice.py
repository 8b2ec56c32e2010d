"""A pair is reported once for each word that its prefixes share.

Level: correct
Diagnosis: repeated-key
"""

from reference import SimilarLines


class PairsTwice(SimilarLines):
    def steps(self):
        return super().steps()[:-1]


if __name__ == "__main__":
    PairsTwice.run()
