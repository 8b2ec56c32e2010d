"""Checks a workspace's jobs again as they are saved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import watchfiles

from mrdojo.checks.results import ChallengeResult, CheckResult
from mrdojo.checks.service import Checkers
from mrdojo.checks.settings import Order
from mrdojo.checks.workspace import Workspace

# An editor's save is several events; this long without another ends it.
QUIET_MILLISECONDS = 20


def watched_results(
    workspace: Workspace, on_start: Callable[[str], None], on_check: Callable[[CheckResult], None]
) -> Iterator[ChallengeResult]:
    """The result for the next unfinished challenge, and then one after each save, for ever."""
    orders = [replace(order, live=True) for order in workspace.orders((), None)]
    saves = watchfiles.watch(
        workspace.root,
        watch_filter=watchfiles.PythonFilter(),
        step=QUIET_MILLISECONDS,
        rust_timeout=QUIET_MILLISECONDS * 10,
        yield_on_timeout=True,
    )
    with Checkers(workspace.settings(), (order.tests for order in orders), 1) as checkers:
        # Watching has to begin before the first check, or a save during it would be missed.
        due = _affected(orders, next(saves))
        unfinished = workspace.next_challenge()
        due = due or [order for order in orders if order.challenge == unfinished] or orders[-1:]
        while True:
            for order in due:
                on_start(order.challenge.id)
                for _, result in checkers.check([order], on_check):
                    workspace.note_result(result)
                    yield result
            due = _affected(orders, next(saves))


def _affected(orders: list[Order], changes: set[tuple[watchfiles.Change, str]]) -> list[Order]:
    """The orders whose job was saved, or a helper module beside it."""
    saved = {Path(path) for _, path in changes}
    helpers = saved - {order.job for order in orders}
    return [
        order
        for order in orders
        if order.job in saved or any(path.is_relative_to(order.job.parent) for path in helpers)
    ]
