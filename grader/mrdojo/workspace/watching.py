"""Checks a workspace's jobs again as they are saved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import watchfiles

from mrdojo.checks.results import ChallengeResult, CheckResult
from mrdojo.checks.runner.checkers import CheckerPool
from mrdojo.checks.settings import CheckRequest
from mrdojo.workspace.folder import Workspace

# An editor's save is several events; this long without another ends it.
QUIET_MILLISECONDS = 20


def watched_results(
    workspace: Workspace, on_start: Callable[[str], None], on_check: Callable[[CheckResult], None]
) -> Iterator[ChallengeResult]:
    """The result for the next unfinished challenge, and then one after each save, for ever."""
    requests = [replace(request, live=True) for request in workspace.requests((), None)]
    saves = watchfiles.watch(
        workspace.root,
        watch_filter=watchfiles.PythonFilter(),
        step=QUIET_MILLISECONDS,
        rust_timeout=QUIET_MILLISECONDS * 10,
        yield_on_timeout=True,
    )
    tests = [path for request in requests for path in request.test_paths]
    with CheckerPool(workspace.settings(), tests, 1) as checkers:
        # Watching has to begin before the first check, or a save during it would be missed.
        due = _affected(requests, next(saves))
        unfinished = workspace.next_challenge()
        due = (
            due
            or [request for request in requests if request.challenge == unfinished]
            or requests[-1:]
        )
        while True:
            for request in due:
                on_start(request.challenge.id)
                for _, result in checkers.check([request], on_check):
                    workspace.note_result(result)
                    yield result
            due = _affected(requests, next(saves))


def _affected(
    requests: list[CheckRequest], changes: set[tuple[watchfiles.Change, str]]
) -> list[CheckRequest]:
    """The requests whose job was saved, or a helper module beside it."""
    saved = {Path(path) for _, path in changes}
    helpers = saved - {request.job for request in requests}
    return [
        request
        for request in requests
        if request.job in saved or any(path.is_relative_to(request.job.parent) for path in helpers)
    ]
