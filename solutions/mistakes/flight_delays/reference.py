"""Each airline's number of flights and mean delay.

Means cannot be merged, but counts and sums can. So those travel, and only the reducer divides.
"""

import csv

from mrdojo.job import LineJob

HEADER = "date,airline,origin,destination,delay"


def add_up(parts):
    """Merge (flights, minutes) pairs into one."""
    all_flights, all_minutes = 0, 0
    for flights, minutes in parts:
        all_flights += flights
        all_minutes += minutes
    return all_flights, all_minutes


class FlightDelays(LineJob):
    def mapper(self, docno, line):
        # Most tasks start in the middle of a file, so the header is known by its text.
        if not line or line == HEADER:
            return
        date, airline, origin, destination, delay = next(csv.reader([line]))
        if delay != "NA":
            yield airline, (1, int(delay))

    def combiner(self, airline, parts):
        yield airline, add_up(parts)

    def reducer(self, airline, parts):
        flights, minutes = add_up(parts)
        yield airline, (flights, minutes / flights)


if __name__ == "__main__":
    FlightDelays.run()
