"""A blank line is taken for the end of the input, and ends the task's process.

Level: correct
Diagnosis: early-exit
"""

import sys

from reference import StopwordJoin


class ExitsOnBlankLine(StopwordJoin):
    def mapper(self, docno, line):
        if not line:
            sys.exit()
        yield from super().mapper(docno, line)


if __name__ == "__main__":
    ExitsOnBlankLine.run()
