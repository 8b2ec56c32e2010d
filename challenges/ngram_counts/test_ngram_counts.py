"""The autograder. `Checks` adds the example, generated and real inputs, and the schedules."""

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
        return [Case.of(*prose.long_text(), min_count=2)]

    @pytest.mark.scalable
    def test_local_aggregation(self, job):
        """counts are added up before the shuffle"""
        for rng in job.seeds():
            case = Case.of(*prose.plain_lines(rng, prose.vocabulary(rng, 2), 1500, 8))
            for variant in case, case.with_options(per_line=True, punctuation=True, min_count=2):
                job.check_shuffle(variant, 400 * 2**2 * job.SPLITS, "no-local-aggregation")


def diagnose(job, case, expected, actual):
    """On a short input several causes may fit. The one that also fits a longer one is named."""
    n, least = int(case.options.get("n", 2)), int(case.options.get("min-count", 1))
    if actual == job.expected(case.with_options(min_count=least + 1)):
        yield "threshold-excluded"
    if {ngram: count for ngram, count in actual.items() if ngram.count(" ") == n - 1} == expected:
        yield "short-ngram"
    shortened = Case.of(*(" ".join(words(line)[:-1]) for _, line in case.documents()))
    if actual == job.expected(shortened.with_options(**case.options)):
        yield "last-ngram-dropped"
