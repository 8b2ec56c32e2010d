"""isdigit() keeps out the header and NA, but also every flight that was early.

Level: correct
Diagnosis: wrong-flights-counted
"""

import csv

from reference import FlightDelays


class DigitsOnly(FlightDelays):
    def mapper(self, docno, line):
        _, airline, _, _, delay = next(csv.reader([line]))
        if delay.isdigit():
            yield airline, (1, int(delay))


if __name__ == "__main__":
    DigitsOnly.run()
