"""Tells a starter from a job that somebody has worked on."""

import ast
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import Course
from mrdojo.engine.jobs.sources import parsed, runnable
from mrdojo.errors import UserError


def looks_untouched(job: Path) -> bool:
    """Whether the code still says that it is not written, and yields nothing."""
    tree = parsed(runnable(job.read_bytes()))
    nodes = list(ast.walk(tree)) if tree else []
    raises = [ast.unparse(node) for node in nodes if isinstance(node, ast.Raise)]
    yields = [node for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom)]
    return not yields and any("NotImplementedError" in statement for statement in raises)


def inspect_starters(course: Course, challenges: list[Challenge]) -> list[str]:
    """Refuse a starter that earns marks. Returns a note on each that may be half solved."""
    from mrdojo.checks.runner.checkers import check_all
    from mrdojo.checks.settings import CheckRequest, settings_for

    suspects = [challenge for challenge in challenges if not looks_untouched(challenge.starter)]
    requests = [CheckRequest(each, each.folder, each.starter, 10) for each in suspects]
    notes = []
    for request, result in zip(requests, check_all(requests, settings_for(course)), strict=True):
        if result.score or result.status == "grader-error":
            verdict = " ".join(result.notes)
            if result.score:
                verdict = f"It earns {result.score:g} of 10."
            raise UserError(
                f"{request.job}: this starter seems to have been solved in place, so nothing was "
                f"handed out. {verdict} Copy that work to another folder, and put the starter back."
            )
        notes.append(f"{request.job} earns nothing, but has code in it. Is it still the starter?")
    return notes
