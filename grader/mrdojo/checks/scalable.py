"""The laws of growth, as tests that every challenge inherits.

A challenge supplies the inputs that grow: `evenly_spread`, and if it likes `more_lines` and
`longer_list`. Each docstring is the line that the student reads.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.catalog.model import Model, case_from
from mrdojo.checks.fixture import JobUnderTest
from mrdojo.checks.fixture.costs import Grow
from mrdojo.errors import UserError, described, located
from mrdojo.judge.judge import InvalidCase
from mrdojo.judge.laws.spread import MACHINES, MOST_GROWTH

FEW_LINES, MANY_LINES = 1000, 16_000
SPREAD_LINES = 1280
SHORT_LIST, LONG_LIST, MOST_SLOWING = 30, 3000, 4
LEAST_RECORDS = 10


class ScalableChecks:
    model: Model
    more_lines: Grow | None = None
    longer_list: Callable[[Random, int], Case] | None = None
    spreads_step_by_step = False  # It has no effect, but a challenge may still set or read it.

    @pytest.fixture(autouse=True)
    def _know_the_model(self, job: JobUnderTest) -> None:
        """So that the methods that make inputs can use what the challenge's model.py has."""
        self.model = job.model

    def evenly_spread(self, rng: Random) -> Case:
        """An input with thousands of keys, all about as heavy, and new ones all the way through."""
        return Case.of(*prose.new_words(rng, 12_000))

    @pytest.mark.scalable
    @pytest.mark.position(1)
    def test_skew(self, job: JobUnderTest) -> None:
        """more machines share the work"""
        small, large = self._fewer_and_more_keys(job, SPREAD_LINES)
        answer_grows = job.answer_to(large).size > MOST_GROWTH * job.answer_to(small).size
        if job.challenge.manifest.output.in_order and answer_grows:
            pytest.skip("to be in order, the whole answer has to pass through one reducer")
        job.check_spread(small, large)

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
        whole, kind = self._spread_input(job), job.challenge.input_kind

        def first_part(share: float) -> Case:
            files = {}
            for name, text in whole.files.items():
                lines = lines_of(text)[:most_lines]
                files[name] = text_of(lines[: max(kind.lines_at_top + 1, int(share * len(lines)))])
            cut = replace(whole, files=files)
            part = kind.repaired(cut)
            fault = _lack_of_an_answer(job, part, least=0)
            if fault or part.size < cut.size / 2:
                raise UserError(
                    f"{described(self.evenly_spread)} makes an input whose first lines are one "
                    f"{fault or 'that repair() mostly takes away'}. The model needs a repair(), "
                    "and each line should refer only to lines close to it"
                )
            return part

        return job.remembered(
            ("keys", most_lines), lambda: (first_part(1 / MACHINES), first_part(1))
        )

    def _spread_input(self, job: JobUnderTest) -> Case:
        is_inherited = type(self).evenly_spread is ScalableChecks.evenly_spread
        if is_inherited and job.challenge.manifest.input not in ("prose", None):
            raise _needs(job, "evenly_spread", "the input is not prose")
        case = job.generated(partial(case_from, self.evenly_spread), "evenly spread", public=True)
        fault = _lack_of_an_answer(job, case, LEAST_RECORDS)
        if fault and is_inherited:
            raise _needs(job, "evenly_spread", f"plain text is an input {fault}")
        if fault:
            raise UserError(f"{described(self.evenly_spread)} makes an input {fault}")
        return case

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
        fault = _lack_of_an_answer(job, more, least=1) or _lack_of_an_answer(job, few, least=0)
        if self.more_lines and fault:
            raise UserError(f"{described(grow)} makes an input {fault}")
        if not self.more_lines and (fault or job.challenge.input_kind.repaired(more) != more):
            raise _needs(job, "more_lines", "the lines of an input cannot simply be repeated")
        if job.answer_to(more).size > 8 * max(job.answer_to(few).size, 200):
            job.leave_out("the answer grows faster than the input. Give the tests a more_lines.")
        return grow


def _made(job: JobUnderTest, grow: Grow, size: int) -> Case:
    def make() -> Case:
        return case_from(grow, job.public_random(grow.__name__), size)

    return job.remembered((grow.__name__, size), make)


def _lack_of_an_answer(job: JobUnderTest, case: Case, least: int) -> str:
    """A law would measure nothing on an input that the challenge makes nothing of."""
    try:
        records = len(job.answer_to(case).pairs)
    except InvalidCase as error:
        return f"that the model refuses ({located(error)})"
    return f"in which the model finds only {records} records" if records < least else ""


def _needs(job: JobUnderTest, method: str, reason: str) -> UserError:
    return UserError(
        f"{job.challenge.tests}: Write the method {method}() for the laws of growth, since {reason}"
    )
