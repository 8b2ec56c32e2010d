"""The laws of growth, as tests that every challenge inherits.

A challenge supplies the inputs that grow: `evenly_spread`, and if it likes `more_lines` and
`longer_list`. Each docstring is the line that the student reads.
"""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.checks.costs import Grow, JobUnderTest
from mrdojo.checks.judge import InvalidCase
from mrdojo.checks.laws.spreading import MACHINES
from mrdojo.errors import UserError

FEW_LINES, MANY_LINES = 1000, 16_000
SPREAD_LINES = 1280
SHORT_LIST, LONG_LIST, MOST_SLOWING = 30, 3000, 4
LEAST_RECORDS = 10


class ScalableChecks:
    more_lines: Grow | None = None
    longer_list: Callable[[Random, int], Case] | None = None

    def evenly_spread(self, rng: Random) -> Case:
        """An input with thousands of keys, all about as heavy, and new ones all the way through."""
        return Case.of(*prose.new_words(rng, 12_000))

    @pytest.mark.scalable
    @pytest.mark.position(1)
    def test_skew(self, job: JobUnderTest) -> None:
        """more machines share the work"""
        job.check_spread(*self._fewer_and_more_keys(job, SPREAD_LINES))

    @pytest.mark.scalable
    @pytest.mark.position(2)
    def test_shuffle_growth(self, job: JobUnderTest) -> None:
        """the shuffle grows only with the answer"""
        job.check_shuffle_growth(self._growing(job), "no-local-aggregation")

    @pytest.mark.scalable
    @pytest.mark.position(3)
    def test_memory_growth(self, job: JobUnderTest) -> None:
        """a task's memory grows only with the answer"""
        job.check_memory_growth(self._growing(job))

    @pytest.mark.scalable
    @pytest.mark.position(4)
    def test_longer_list(self, job: JobUnderTest) -> None:
        """a longer list does not slow down each line"""
        longer_list = self.longer_list
        if not longer_list:
            if job.model.generate(Random(0), 2).side_files:
                job.leave_out("the challenge has a side file, and its tests have no longer_list.")
            pytest.skip("the challenge has no list")
        short, long = (_made(job, longer_list, size) for size in (SHORT_LIST, LONG_LIST))
        job.check_growth(short, long, MOST_SLOWING, "cross-product")

    @pytest.mark.scalable
    @pytest.mark.position(5)
    def test_time_with_more_lines(self, job: JobUnderTest) -> None:
        """a task does not slow down as it meets more lines"""
        grow = self._growing(job)
        job.check_time_growth(_made(job, grow, FEW_LINES), _made(job, grow, MANY_LINES))

    @pytest.mark.scalable
    @pytest.mark.position(6)
    def test_time_with_more_keys(self, job: JobUnderTest) -> None:
        """a task does not slow down as it meets more keys"""
        job.check_time_growth(*self._fewer_and_more_keys(job, MANY_LINES))

    def _fewer_and_more_keys(self, job: JobUnderTest, most_lines: int) -> tuple[Case, Case]:
        """Up to so many lines of the evenly spread input, and the first sixteenth of those."""
        whole = job.generated(self.evenly_spread, "evenly spread", public=True)
        _require_an_answer(job, whole, "evenly_spread", LEAST_RECORDS)
        top = job.challenge.input_kind.lines_at_top

        def first_part(share: float) -> Case:
            files = {}
            for name, text in whole.files.items():
                lines = lines_of(text)[:most_lines]
                files[name] = text_of(lines[: max(top + 1, int(share * len(lines)))])
            return replace(whole, files=files)

        return job.remembered(
            ("keys", most_lines), lambda: (first_part(1 / MACHINES), first_part(1))
        )

    def _growing(self, job: JobUnderTest) -> Grow:
        """The challenge's `more_lines`, or else a generated input's own lines over and over."""

        def repeated(rng: Random, count: int) -> Case:
            case: Case = job.model.generate(rng, 20)
            top = job.challenge.input_kind.lines_at_top
            files = {}
            for name, text in case.files.items():
                lines = lines_of(text)
                more = rng.choices(lines[top:], k=count // len(case.files)) if lines[top:] else []
                files[name] = text_of(lines + more)
            return replace(case, files=files)

        grow = self.more_lines or repeated
        few, more = _made(job, grow, 50), _made(job, grow, 200)
        _require_an_answer(job, more, "more_lines", least=1)
        if job.answer_to(more).size > 8 * max(job.answer_to(few).size, 200):
            job.leave_out("the answer grows faster than the input. Give the tests a more_lines.")
        return grow


def _made(job: JobUnderTest, grow: Grow, size: int) -> Case:
    def make() -> Case:
        return grow(job.public_random(grow.__name__), size)

    return job.remembered((grow.__name__, size), make)


def _require_an_answer(job: JobUnderTest, case: Case, method: str, least: int) -> None:
    """A law would measure nothing on an input that the challenge makes nothing of."""
    try:
        records = len(job.answer_to(case).pairs)
    except InvalidCase:
        records = 0
    if records < least:
        raise UserError(
            f"the model finds {records} records in the input from {method}(), so this check would "
            f"measure nothing. Write the method {method}() in {job.challenge.tests.name}"
        )
