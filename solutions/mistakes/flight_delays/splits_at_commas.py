"""A line is split at every comma, even at one inside quotes.

Level: correct
Diagnosis: quotes-not-read
"""

from reference import FlightDelays


class SplitsAtCommas(FlightDelays):
    def mapper(self, docno, line):
        fields = line.split(",")
        airline, delay = fields[1], fields[-1]
        if delay not in ("delay", "NA"):
            yield airline, (1, int(delay))


if __name__ == "__main__":
    SplitsAtCommas.run()
