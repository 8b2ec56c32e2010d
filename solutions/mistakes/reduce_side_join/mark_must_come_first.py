"""The reducer looks for the list's mark only in the first value, and the list may be read last.

Level: correct
Diagnosis: value-order
"""

from reference import STOP, ReduceSideJoin


class MarkMustComeFirst(ReduceSideJoin):
    def reducer(self, word, values):
        first = next(values)
        if first != STOP:
            yield word, first + sum(value for value in values if value != STOP)


if __name__ == "__main__":
    MarkMustComeFirst.run()
