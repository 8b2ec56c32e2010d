"""The autograder. `Checks` adds the tests that every challenge has."""

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.job import words


class TestNgramCounts(Checks):
    def test_windows(self, job):
        """every length from 1 to 5 works, on long, short and blank lines"""
        for n in range(1, 6):
            job.check(Case.of("a b c d e f", "", "no no no", "one", "a b c d e", n=n))
        job.check(Case.of(*prose.LOOKALIKES))

    def test_options(self, job):
        """--min-count, --punctuation and --per-line work alone and together"""
        case = Case.of("Go on. Go on!", "go on, it's on", "on go", "stop. Go")
        job.check(case.with_options(min_count=2))
        job.check(case.with_options(punctuation=True))
        job.check(case.with_options(per_line=True))
        job.check(case.with_options(per_line=True, punctuation=True, min_count=2))
        job.check(Case.of(*prose.LOOKALIKES, "$5 + “so” — on…", punctuation=True))

    def large_inputs(self):
        common = [*prose.repeats("the", 100_002), *prose.repeats("war", 100_000)]
        return [
            Case.of(*prose.long_text(), min_count=2),
            Case.of(*common, n=1, min_count=100_001),
            Case.of(*["no, no"] * 11_000, per_line=True),
            Case.of(*prose.longest_lines()),
        ]

    @pytest.mark.scalable
    def test_local_aggregation(self, job):
        """with every option too, counts are added up before the shuffle"""
        job.check_shuffle_growth(self.with_every_option, "no-local-aggregation")

    @pytest.mark.scalable
    def test_lines_are_let_go(self, job):
        """with every option too, a task keeps nothing for each line"""
        job.check_memory_growth(self.with_every_option)

    def with_every_option(self, rng, count):
        case = self.more_lines(rng, count)
        return case.with_options(per_line=True, punctuation=True, min_count=2)

    def more_lines(self, rng, count):
        return Case.of(*prose.few_words(rng, count))


def diagnose(job, case, expected, actual):
    """On a short input several causes may fit. The one that also fits a longer one is named."""
    n, least = int(case.options.get("n", 2)), int(case.options.get("min-count", 1))
    if actual == job.expected(case.with_options(min_count=least + 1)):
        one_lower = case.with_options(min_count=max(least - 1, 1))
        if least == 1 or job.judged(one_lower).comparison.actual == expected:
            yield "threshold-excluded"
    if {ngram: count for ngram, count in actual.items() if ngram.count(" ") == n - 1} == expected:
        yield "short-ngram"
    shortened = Case.of(*(" ".join(words(line)[:-1]) for _, line in case.documents()))
    if actual == job.expected(shortened.with_options(**case.options)):
        # If only the last ngram is dropped, one more word on each line makes up for it.
        longer = Case.of(*(f"{line} end" for _, line in case.documents()), **case.options)
        if job.judged(longer).comparison.actual == expected:
            yield "last-ngram-dropped"
