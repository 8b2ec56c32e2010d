"""The prefix has as many words as a similar line can lack, so that line may lack them all.

Level: correct
Diagnosis: pairs-missed
"""

from reference import SimilarLines


class PrefixOneTooShort(SimilarLines):
    def prefix_length(self, size):
        return super().prefix_length(size) - 1


if __name__ == "__main__":
    PrefixOneTooShort.run()
