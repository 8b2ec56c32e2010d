"""Does merge means, but weighs each by its number of flights. So the combiner is the reducer."""

import csv

from mrdojo.job import LineJob

COLUMNS = ["date", "airline", "origin", "destination", "delay"]


class FlightDelays(LineJob):
    def mapper(self, docno, line):
        for flight in csv.DictReader([line], COLUMNS):
            if flight["date"] != "date" and flight["delay"] != "NA":
                yield flight["airline"], (1, float(flight["delay"]))

    def reducer(self, airline, parts):
        all_flights, overall = 0, 0.0
        for flights, mean in parts:
            all_flights += flights
            overall += (mean - overall) * flights / all_flights
        yield airline, (all_flights, overall)

    combiner = reducer


if __name__ == "__main__":
    FlightDelays.run()
