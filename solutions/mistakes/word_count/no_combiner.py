"""Every occurrence of every word crosses the network as a record of its own.

Level: scalable
Diagnosis: no-local-aggregation
"""

from reference import WordCount


class NoCombiner(WordCount):
    combiner = None


if __name__ == "__main__":
    NoCombiner.run()
