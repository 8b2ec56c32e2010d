"""The checks that every challenge inherits. Each docstring is the line that the student reads."""

from dataclasses import replace
from itertools import chain, cycle, islice
from random import Random

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.catalog.example import read_example
from mrdojo.checks.fixture import JobUnderTest
from mrdojo.engine.schedule import EACH_LINE, Schedule

SIZES = (2, 6, 60)
ROBUST_LINES = 20
ALL_AT_ONCE = Schedule(
    splits=2,
    reducers=2,
    order="shuffled",
    combiner="nested",
    mixed_hashes=True,
    declared_files_only=True,
)


def generated(job: JobUnderTest, sizes: tuple[int, ...], least: int = 1) -> list[list[Case]]:
    """For each seed, cases of these sizes with each of the model's sets of options."""
    variants = getattr(job.model, "VARIANTS", [{}])

    def build(rng: Random) -> list[Case]:
        chosen = islice(cycle(variants), max(least, len(variants)))
        return [job.model.generate(rng, size).with_options(**v) for v in chosen for size in sizes]

    return job.generated(build, f"inputs of {sizes} lines")


def robust_cases(job: JobUnderTest) -> list[list[Case]]:
    return generated(job, (ROBUST_LINES,), least=2)


def edge_cases(job: JobUnderTest) -> list[Case]:
    """The worked example, and the small cases of the challenge's own tests."""
    made = {case.identity for cases in generated(job, SIZES) + robust_cases(job) for case in cases}
    return [case for case in job.small_cases if case.identity not in made]


def in_several_files(case: Case) -> Case:
    """Each file as two: one as Windows might save it, with no last line end, and one plain."""
    files = {}
    for name, text in case.files.items():
        lines = lines_of(text)
        files[f"1-{name}"] = "\ufeff" + "\r\n".join(lines[: len(lines) // 2])
        files[f"2-{name}"] = text_of(lines[len(lines) // 2 :])
    return replace(case, files=files)


def check_under(job: JobUnderTest, *schedules: Schedule) -> None:
    for schedule in schedules:
        for case in robust_cases(job)[0]:
            job.check(case, schedule)


class Checks:
    """Subclass this in a challenge's test file, and add tests of your own."""

    @pytest.mark.position(-1)
    def test_example(self, job: JobUnderTest) -> None:
        """the worked example"""
        job.check(read_example(job.challenge.readme).case)
        run = job.last_attempt and job.last_attempt.run
        if run and (printed := run.printed(600)):
            job.notes.append(f"On the worked example the job printed:\n{printed}")
            if any(task.stdout for task in run.tasks):
                job.notes.append("On a real cluster, print to sys.stderr: stdout is the shuffle.")

    @pytest.mark.position(1)
    def test_generated_inputs(self, job: JobUnderTest) -> None:
        """generated inputs"""
        for cases in generated(job, SIZES) + robust_cases(job):
            for case in cases:
                job.check(case)

    @pytest.mark.position(2)
    def test_real_data(self, job: JobUnderTest) -> None:
        """the real data"""
        job.check(job.model.real_data())
        steps = [step.figures() for step in job.last_attempt.run.steps] if job.last_attempt else []
        records, size = (sum(s[f"shuffled {unit}"] for s in steps) for unit in ("records", "bytes"))
        job.notes.append(f"On the real data it shuffles {records:,} records, {size:,} bytes.")

    @pytest.mark.position(3)
    def test_questions(self, job: JobUnderTest) -> None:
        """the output answers the README's questions"""
        case = job.model.real_data()
        records = job.run(case)
        if job.last_attempt and job.last_attempt.passed:
            return
        key = "answers", job.challenge.folder
        right = job.context.remembered(key, lambda: job.model.answers(job.expected(case)))
        try:
            answers = job.model.answers(records)
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            answers = {}
        for question, answer in right.items():
            if answers.get(question) != answer:
                job.fail(f"{question}\nYour output says: {answers.get(question, '(no answer)')}")

    @pytest.mark.robust
    def test_splits(self, job: JobUnderTest) -> None:
        """the answer does not depend on where the input is split"""
        check_under(job, Schedule(splits=3), Schedule(splits=EACH_LINE))
        job.check(in_several_files(robust_cases(job)[0][0]))

    @pytest.mark.robust
    def test_value_order(self, job: JobUnderTest) -> None:
        """the answer does not depend on the order of values"""
        check_under(job, Schedule(order="reversed"), Schedule(splits=4, order="shuffled"))
        # The edge cases are where the ties are, and a shuffle may leave a tie as it was.
        for case in edge_cases(job):
            job.check(case, Schedule(order="reversed"))

    @pytest.mark.robust
    def test_combiner_passes(self, job: JobUnderTest) -> None:
        """the answer does not depend on when the combiner runs"""
        check_under(
            job,
            Schedule(combiner="skipped"),
            Schedule(combiner="twice"),
            Schedule(combiner="partial"),
            Schedule(combiner="nested", seed=1),
            Schedule(combiner="skipped", order="reversed"),
            Schedule(combiner="partial", order="shuffled"),
        )

    @pytest.mark.robust
    def test_reducers(self, job: JobUnderTest) -> None:
        """the answer does not depend on the number of reducers"""
        check_under(job, Schedule(reducers=2))
        # So many that some get no keys.
        job.check(robust_cases(job)[0][0], Schedule(reducers=13))

    @pytest.mark.robust
    def test_hash_seeds(self, job: JobUnderTest) -> None:
        """the answer does not depend on hash() or the order of a set"""
        check_under(job, Schedule(splits=4, mixed_hashes=True))

    @pytest.mark.robust
    def test_declared_files(self, job: JobUnderTest) -> None:
        """the job declares the files that it reads"""
        check_under(job, Schedule(declared_files_only=True))

    @pytest.mark.robust
    def test_all_at_once(self, job: JobUnderTest) -> None:
        """the inputs come out right with all of these changes at once"""
        step = len(SIZES)
        longest = [case for cases in generated(job, SIZES) for case in cases[step - 1 :: step]]
        for seed, case in enumerate([*edge_cases(job), *longest, *chain(*robust_cases(job))]):
            job.check(case, replace(ALL_AT_ONCE, seed=seed))
        job.check(robust_cases(job)[-1][0], replace(ALL_AT_ONCE, isolated=True))

    @pytest.mark.scalable
    @pytest.mark.position(-1)
    def test_skew(self, job: JobUnderTest) -> None:
        """no key holds over half of the shuffle"""
        for case in job.generated(self.evenly_spread, "evenly spread"):
            unit = "percent under one key"
            job.check_figure(case, lambda _, s: s.largest_key_percent, 50, unit, "one-key")

    def evenly_spread(self, rng: Random) -> Case:
        """An input whose answer has hundreds of keys, all about as heavy."""
        return Case.of(*prose.plain_lines(rng, prose.vocabulary(rng, 500), 80, 20))
