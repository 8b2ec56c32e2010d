"""The mean is rounded to look tidy.

Level: correct
Diagnosis: mean-rounded
"""

from reference import FlightDelays, add_up


class RoundsTheMean(FlightDelays):
    def reducer(self, airline, parts):
        flights, minutes = add_up(parts)
        yield airline, (flights, round(minutes / flights, 2))


if __name__ == "__main__":
    RoundsTheMean.run()
