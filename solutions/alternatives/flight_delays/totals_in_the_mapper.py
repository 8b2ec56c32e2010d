"""Has no combiner. Each map task keeps two totals for each airline, and sends them at its end."""

import csv
from collections import Counter

from mrdojo.job import LineJob


class FlightDelays(LineJob):
    def mapper_init(self):
        self.flights, self.minutes = Counter(), Counter()

    def mapper(self, docno, line):
        _, airline, _, _, delay = next(csv.reader([line]))
        if delay not in ("delay", "NA"):
            self.flights[airline] += 1
            self.minutes[airline] += int(delay)

    def mapper_final(self):
        for airline, flights in self.flights.items():
            yield airline, {"flights": flights, "minutes": self.minutes[airline]}

    def reducer(self, airline, parts):
        totals = Counter()
        for part in parts:
            totals.update(part)
        yield airline, (totals["flights"], totals["minutes"] / totals["flights"])


if __name__ == "__main__":
    FlightDelays.run()
