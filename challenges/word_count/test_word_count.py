"""The autograder. `Checks` adds the tests that every challenge has."""

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks


class TestWordCount(Checks):
    def test_words(self, job):
        """words are what words() says they are"""
        job.check(Case.of("It's a well-known fact: IT’S 1776.", "Café café snake_case हिन्दी"))
        job.check(Case.of(*prose.LOOKALIKES))

    def test_blank_and_repeated_lines(self, job):
        """blank lines, repeated lines and an empty file are handled"""
        job.check(Case.of("", "no no no", "...", "no no no", "yes"))
        job.check(Case.of())

    def large_inputs(self):
        lines = [*prose.longest_lines(), *prose.repeats("the", 100_001)]
        return [Case.of(*prose.long_text()), Case.of(*lines)]

    def more_lines(self, rng, count):
        return Case.of(*prose.few_words(rng, count))
