"""The autograder. `Checks` adds the tests that every challenge has."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.job import words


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
        listed = prose.many_words()[:12_000]
        lines = [*prose.longest_lines(), *("war " * tf for tf in range(1, 301))]
        return [
            Case.of(*prose.long_text(), terms="the"),
            Case.of(" ".join([*listed[::500], listed[-1]]), terms=",".join(listed)),
            Case.of(*lines, terms=",".join(["the", "war", *prose.long_words()[::2]])),
        ]

    @pytest.mark.scalable
    def test_other_words_are_dropped(self, job):
        """other words are dropped before the shuffle"""

        def other_words(rng, count):
            return Case.of("war", *prose.new_words(rng, count))

        job.check_shuffle_growth(other_words, "late-filter")

    @pytest.mark.scalable
    def test_other_lines_are_let_go(self, job):
        """a task keeps nothing for the lines that have no term"""
        job.check_memory_growth(lambda rng, count: Case.of("war", *prose.few_words(rng, count)))

    def more_lines(self, rng, count):
        lines = prose.few_words(rng, count)
        return Case.of(*lines, terms=",".join(sorted(set(words(" ".join(lines[:100]))))))

    def longer_list(self, rng, entries):
        terms = prose.vocabulary(rng, 3000)
        lines = prose.plain_lines(rng, terms[:5] + prose.vocabulary(rng, 25), 3000, 6)
        return Case.of(*lines, terms=",".join(terms[:entries]))

    def evenly_spread(self, rng):
        lines = prose.new_words(rng, 4000, length=2)
        return Case.of(*lines, terms=",".join(" ".join(lines).split()))


def diagnose(job, case, expected, actual):
    without_zeros = {term: [bar for bar in bars if all(bar)] for term, bars in actual.items()}
    if {term: bars for term, bars in without_zeros.items() if bars} == expected:
        return "zero-bar"
    return None
