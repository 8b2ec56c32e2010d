"""The total sorts first, but nothing sends it to the reducer that has its pairs.

Level: robust
Diagnosis: one-reducer
"""

from reference import NextWord


class NoPartitioner(NextWord):
    PARTITIONER = None
    JOBCONF = {}


if __name__ == "__main__":
    NoPartitioner.run()
