"""Each reducer writes out its own best K. A laptop has only one reducer, so it looks right there.

Level: robust
Diagnosis: one-reducer
"""

from reference import TopWords


class NoFinalChoice(TopWords):
    def steps(self):
        return super().steps()[:1]

    def send_the_best(self):
        yield from self.choose(None, self.best)


if __name__ == "__main__":
    NoFinalChoice.run()
