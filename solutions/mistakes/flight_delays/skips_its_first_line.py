"""Each task takes its first line for the header.

Level: robust
Diagnosis: header-by-position
"""

from reference import FlightDelays


class SkipsItsFirstLine(FlightDelays):
    def mapper_init(self):
        self.is_past_the_header = False

    def mapper(self, docno, line):
        if self.is_past_the_header:
            yield from super().mapper(docno, line)
        self.is_past_the_header = True


if __name__ == "__main__":
    SkipsItsFirstLine.run()
