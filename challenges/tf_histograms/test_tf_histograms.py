"""The autograder. `Checks` adds the example, generated and real inputs, and the schedules."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks

BUDGET = 400 * 3 * 2  # for each split: three terms with two bars each


class TestTfHistograms(Checks):
    def test_terms(self, job):
        """terms are read with words(), and match whole words"""
        job.check(Case.of("war-time warfare", "Listen, listen!", "unemployment"))
        job.check(Case.of("peace and war", "It’s war", "it's", terms="War, PEACE war;it's"))
        job.check(Case.of(*prose.LOOKALIKES, terms=",".join(prose.LOOKALIKES)))

    def test_bars(self, job):
        """bars are in numeric order, and an absent term has none"""
        job.check(Case.of("war " * 10, "", "war war", "war", "war war", "war " * 11, "war war"))
        job.check(Case.of("nothing to see"))

    def large_inputs(self):
        return [Case.of(*prose.long_text(), terms="the")]

    @pytest.mark.scalable
    def test_other_words_are_dropped(self, job):
        """other words are dropped before the shuffle"""
        for rng in job.seeds():
            vocabulary = prose.vocabulary(rng, 8000)
            terms = " ".join(vocabulary[:3])
            others = prose.plain_lines(rng, vocabulary[3:], 8, 1500)
            lines = [f"{terms} {line} {terms * (n % 2)}" for n, line in enumerate(others)]
            case = Case.of(*lines, terms=",".join(vocabulary[:3]))
            job.check_shuffle(case, BUDGET * job.SPLITS, "late-filter")

    @pytest.mark.scalable
    def test_local_aggregation(self, job):
        """bars are added up before the shuffle"""
        for rng in job.seeds():
            terms = prose.vocabulary(rng, 3)
            lines = [" ".join(terms * rng.randint(1, 2)) for _ in range(3000)]
            case = Case.of(*lines, terms=",".join(terms))
            job.check_shuffle(case, BUDGET * job.SPLITS, "no-local-aggregation")

    def evenly_spread(self, rng):
        terms = prose.vocabulary(rng, 500)
        return Case.of(*prose.plain_lines(rng, terms, 40, 50), terms=",".join(terms))


def diagnose(job, case, expected, actual):
    without_zeros = {term: [bar for bar in bars if all(bar)] for term, bars in actual.items()}
    if {term: bars for term, bars in without_zeros.items() if bars} == expected:
        return "zero-bar"
    return None
