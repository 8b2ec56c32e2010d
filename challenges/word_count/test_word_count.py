"""The autograder. `Checks` adds the example, generated and real inputs, and the schedules."""

import pytest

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

    @pytest.mark.scalable
    def test_local_aggregation(self, job):
        """counts are added up before the shuffle"""
        for rng in job.seeds():
            case = Case.of(*prose.plain_lines(rng, prose.vocabulary(rng, 5), 2000, 8))
            job.check_shuffle(case, 400 * 5 * job.SPLITS, "no-local-aggregation")
