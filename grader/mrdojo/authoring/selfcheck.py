"""Checks a challenge itself: that its text, starter, model, tests and solution agree."""

import ast
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from mrdojo.authoring import model_faults, text_faults
from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import Course
from mrdojo.checks.context import CheckContext
from mrdojo.checks.results import GRADER_FAILED, NOT_COUNTED, ChallengeResult
from mrdojo.checks.runner.checkers import check_all
from mrdojo.checks.settings import Settings, final_request, settings_for
from mrdojo.engine.jobs.sources import parsed
from mrdojo.errors import located
from mrdojo.report.verdict import as_text


def selfcheck(challenges: list[Challenge], course: Course) -> Iterator[tuple[Challenge, list[str]]]:
    """Each challenge with its faults."""
    settings = settings_for(course, secret="self-check")
    faults: dict[str, list[str]] = {challenge.id: [] for challenge in challenges}
    # A job can be checked only against a model that works.
    usable = [each for each in challenges if _add(faults[each.id], _faults_on_paper(each))]
    requests = [
        final_request(challenge, job, course.points_for(challenge))
        for challenge in usable
        for job in (challenge.solution, challenge.starter)
    ]
    results = check_all(requests, settings)
    for challenge in challenges:
        if challenge in usable:
            solution, starter = next(results), next(results)
            _add(faults[challenge.id], _faults_of_solution(challenge, solution, settings))
            faults[challenge.id] += _faults_of_starter(challenge, starter)
        yield challenge, faults[challenge.id]


def _add(faults: list[str], more: Iterator[str]) -> bool:
    """Returns whether the search for more came to its end. An error that stops it is a fault."""
    try:
        for fault in more:
            faults.append(fault)
    except Exception as error:  # The author's own code may raise anything.
        faults.append(located(error))
        return False
    return True


def _faults_on_paper(challenge: Challenge) -> Iterator[str]:
    """Those that show without running a job."""
    model_faults.try_the_generator(challenge)
    yield from text_faults.leftovers(challenge)
    yield from text_faults.faults_of_example(challenge)
    yield from text_faults.faults_of_questions(challenge)


def _faults_of_solution(
    challenge: Challenge, result: ChallengeResult, settings: Settings
) -> Iterator[str]:
    if not challenge.solution.is_file():
        yield f"There is no solution at {challenge.solution}."
        return
    if result.status == "grader-error":
        yield from (note.removeprefix(GRADER_FAILED).strip() for note in result.notes)
    elif result.root_failures or not result.full_marks:
        in_full = replace(result, checks=[check.in_full for check in result.checks])
        yield f"The solution does not pass every check:\n{as_text(in_full, listed=True)}"
        return
    yield from (note for note in result.notes if note.startswith(NOT_COUNTED))
    if result.status_of("correct") == "passed":
        with closing(CheckContext(settings)) as context:
            model_faults.try_cutting_down(challenge, context.judge(challenge, challenge.solution))


def _faults_of_starter(challenge: Challenge, result: ChallengeResult) -> Iterator[str]:
    starter, solution = challenge.starter, challenge.solution
    if starter.is_file() and solution.is_file() and _options(solution) != _options(starter):
        yield f"{starter}: the starter's options are not the solution's. Copy its configure_args."
    diagnoses = [check.diagnosis for check in result.root_failures]
    if result.status != "grader-error" and (result.score or diagnoses != ["not-written"]):
        yield f'{starter}: must run, and fail with NotImplementedError("not written yet").'


def _options(job: Path) -> list[str]:
    """The code of configure_args, and of the functions that it names, such as a `type`."""
    tree = parsed(job.read_bytes()) or ast.Module([], [])
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    if not (declared := functions.get("configure_args")):
        return []
    named = [node.id for node in ast.walk(declared) if isinstance(node, ast.Name)]
    return [ast.dump(functions[name]) for name in ("configure_args", *named) if name in functions]
