"""A challenge is proved before it marks anyone: its own solution has to earn full marks."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from mrdojo import shell
from mrdojo.catalog.challenges import BUILT_IN, Challenge
from mrdojo.catalog.course import Course, Limits
from mrdojo.checks.results import GRADER_FAILED, ChallengeResult
from mrdojo.checks.runner.checkers import check_all
from mrdojo.checks.settings import CheckRequest, final_request, settings_for
from mrdojo.errors import UserError


def find_reference(challenge: Challenge) -> Path | None:
    """Its solution. A course's copy of a built-in challenge may rely on the kit's."""
    built_in = BUILT_IN.parent / "solutions" / challenge.solution.name
    return next((path for path in (challenge.solution, built_in) if path.is_file()), None)


def reference_of(challenge: Challenge) -> Path:
    if reference := find_reference(challenge):
        return reference
    raise UserError(
        f"{challenge.solution}: missing. The tests of {challenge.id} mark nobody until a solution "
        "of your own has passed them"
    )


def request_to_prove(challenge: Challenge, course: Course) -> CheckRequest:
    return final_request(challenge, reference_of(challenge), course.points_for(challenge))


def refuse_unless_proved(request: CheckRequest, result: ChallengeResult) -> None:
    if result.full_marks:
        return
    if result.root_failures:
        check = result.root_failures[0].in_full
        verdict = f"earns {result.score:g} of {result.max_score:g}"
        evidence = f"It fails the {check.level} check: {check.title}\n{check.message}"
    else:
        verdict = "could not be checked"
        evidence = "\n".join(note.removeprefix(GRADER_FAILED).strip() for note in result.notes)
    raise UserError(
        f"{request.challenge.id} cannot mark anyone, because its own solution {verdict}. Nothing "
        f"was changed.\n\n{indent(evidence, '  ')}\n\nMend {request.tests}, {request.job} or the "
        f"course's limits. This checks them: "
        + shell.command("mrdojo", "selfcheck", request.challenge.id)
    )


def prove(challenges: Sequence[Challenge], course: Course) -> None:
    """Stop unless all of them are sound. The kit's own are known to be, under its own limits."""
    has_own_limits = course.file.limits != Limits()
    unproved = [
        each for each in challenges if has_own_limits or each.secret or not each.is_built_in
    ]
    requests = [request_to_prove(challenge, course) for challenge in unproved]
    for request, result in zip(requests, check_all(requests, settings_for(course)), strict=True):
        refuse_unless_proved(request, result)
