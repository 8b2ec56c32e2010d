"""There is only one bucket, so every posting goes to the one key that has N.

Level: scalable
Diagnosis: one-key
"""

from reference import LINES, TfIdf


class EverythingMeetsN(TfIdf):
    def deal_into_buckets(self, key, values):
        if key == LINES:
            yield "all", (LINES, sum(values))
        else:
            yield "all", (key, sorted(values))


if __name__ == "__main__":
    EverythingMeetsN.run()
