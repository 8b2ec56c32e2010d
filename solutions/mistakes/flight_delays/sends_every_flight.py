"""A combiner cannot take a mean, so this job does without one, and shuffles every flight.

Level: scalable
Diagnosis: no-local-aggregation
"""

from reference import FlightDelays


class SendsEveryFlight(FlightDelays):
    combiner = None


if __name__ == "__main__":
    SendsEveryFlight.run()
