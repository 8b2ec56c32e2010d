"""Checks a challenge itself: that its text, starter, model, tests and solution agree."""

import ast
from collections.abc import Iterator
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import Course
from mrdojo.catalog.example import read_example
from mrdojo.checks.comparing import Answer, compare
from mrdojo.checks.results import NOT_COUNTED, ChallengeResult
from mrdojo.checks.runner.pool import check_all
from mrdojo.checks.settings import CheckRequest, settings_for
from mrdojo.engine.jobs.sources import parsed
from mrdojo.errors import located
from mrdojo.report.verdict import as_text


def selfcheck(challenges: list[Challenge], course: Course) -> Iterator[tuple[Challenge, list[str]]]:
    """Each challenge with its faults."""
    orders = [
        CheckRequest(challenge, challenge.folder, job, course.points_for(challenge))
        for challenge in challenges
        for job in (challenge.solution, challenge.starter)
    ]
    results = check_all(orders, settings_for(course, secret="self-check"))
    for challenge, solution, starter in zip(challenges, results, results, strict=True):
        yield (
            challenge,
            [*_faults_of_text(challenge), *_faults_of_jobs(challenge, solution, starter)],
        )


def _faults_of_text(challenge: Challenge) -> Iterator[str]:
    try:
        model, example = challenge.module("model"), read_example(challenge.readme)
        answer = Answer(model.solve(example.case), challenge.manifest.output)
        if not compare(answer, example.output.encode()).matches:
            yield "The README's example output is not what the model gives."
        task = " ".join(challenge.task.split())
        for question in model.answers(model.solve(model.real_data())):
            if question not in task:
                yield f"The README does not ask the model's question: {question}"
    except Exception as error:  # The author's own code may raise anything.
        yield f"The README or the model cannot be used: {located(error)}"


def _faults_of_jobs(
    challenge: Challenge, solution: ChallengeResult, starter: ChallengeResult
) -> Iterator[str]:
    if not challenge.solution.is_file():
        yield f"There is no solution at {challenge.solution}."
    elif not solution.full_marks:
        yield f"The solution does not earn full marks:\n{as_text(solution, listed=True)}"
    elif challenge.starter.is_file() and _options(challenge.solution) != _options(
        challenge.starter
    ):
        yield "The starter's options are not the solution's."
    yield from (note for note in solution.notes if note.startswith(NOT_COUNTED))
    if starter.score or [check.diagnosis for check in starter.root_failures] != ["not-written"]:
        yield 'The starter must run, and fail with NotImplementedError("not written yet").'


def _options(job: Path) -> list[str]:
    """The code of configure_args, and of the functions that it names, such as a `type`."""
    tree = parsed(job.read_bytes()) or ast.Module([], [])
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    if not (declared := functions.get("configure_args")):
        return []
    named = [node.id for node in ast.walk(declared) if isinstance(node, ast.Name)]
    return [ast.dump(functions[name]) for name in ("configure_args", *named) if name in functions]
