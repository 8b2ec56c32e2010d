"""A breakpoint is left in the reducer, where no one can answer the debugger.

Level: correct
Diagnosis: breakpoint
"""

from reference import WordCount


class LeftABreakpoint(WordCount):
    def reducer(self, word, counts):
        breakpoint()
        yield word, sum(counts)


if __name__ == "__main__":
    LeftABreakpoint.run()
