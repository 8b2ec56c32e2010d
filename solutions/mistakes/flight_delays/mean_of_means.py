"""The combiner takes a mean, and the reducer the mean of those, however many flights each had.

Level: robust
Diagnosis: finished-early
"""

from statistics import fmean

from reference import FlightDelays


class MeanOfMeans(FlightDelays):
    def reducer(self, airline, parts):
        counts, means = zip(*parts, strict=True)
        yield airline, (sum(counts), fmean(means))

    combiner = reducer


if __name__ == "__main__":
    MeanOfMeans.run()
