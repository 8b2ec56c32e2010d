"""Counts how often each airline had each delay, as a word count would, and then takes the mean.

The same first step would serve for a median, which no count and sum can give.
"""

import csv

from mrjob.step import MRStep

from mrdojo.job import LineJob


class FlightDelays(LineJob):
    def steps(self):
        return [
            MRStep(mapper=self.read_flight, combiner=self.add, reducer=self.key_by_airline),
            MRStep(reducer=self.take_mean),
        ]

    def read_flight(self, docno, line):
        _, airline, _, _, delay = next(csv.reader([line]))
        if delay.removeprefix("-").isdecimal():
            yield (airline, int(delay)), 1

    def add(self, key, counts):
        yield key, sum(counts)

    def key_by_airline(self, key, counts):
        airline, delay = key
        yield airline, (delay, sum(counts))

    def take_mean(self, airline, histogram):
        flights, minutes = 0, 0
        for delay, count in histogram:
            flights += count
            minutes += delay * count
        yield airline, (flights, minutes / flights)


if __name__ == "__main__":
    FlightDelays.run()
