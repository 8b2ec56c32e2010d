"""Each airline's number of flights and mean delay. The task is in README.md."""

import csv  # noqa: F401

from mrdojo.job import LineJob


class FlightDelays(LineJob):
    def mapper(self, docno, line):
        raise NotImplementedError("not written yet")

    def reducer(self, airline, values):
        raise NotImplementedError("not written yet")


if __name__ == "__main__":
    FlightDelays.run()
