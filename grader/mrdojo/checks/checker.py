"""A checking process: one pytest session that runs its tests again for each job it is sent."""

import os
import signal
import traceback
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from mrdojo.checks.bench import Bench
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.settings import Order, Settings
from mrdojo.engine.scratch import remove_tree

if TYPE_CHECKING:
    import pytest

_UNUSED_PLUGINS = (
    "cacheprovider doctest faulthandler junitxml logging pastebin stepwise threadexception "
    "unraisableexception warnings"
)


def serve(connection: Connection, settings: Settings, test_folders: list[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    # The workers start up while pytest is imported.
    with closing(bench := Bench(settings)):
        signal.signal(signal.SIGTERM, lambda *_: _leave(bench))
        import pytest

        root = str(test_folders[0].parent)
        args = ["-q", "-s", "--tb=no", "--import-mode=importlib", "-p", "mrdojo.checks.plugin"]
        args += ["-c", os.devnull, "--rootdir", root, "--confcutdir", root]
        args += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        pytest.main([*args, *map(str, test_folders)], plugins=[_Loop(connection, bench)])


def _leave(bench: Bench) -> None:
    # The templates end their workers and clear their folders when their connection closes.
    remove_tree(bench.workers.root)
    os._exit(0)


class _Loop:
    def __init__(self, connection: Connection, bench: Bench) -> None:
        self.connection, self.bench = connection, bench
        self.broken: dict[Path, str] = {}

    def pytest_exception_interact(
        self, node: "pytest.Collector", call: "pytest.CallInfo[None]"
    ) -> None:
        if call.when == "collect" and call.excinfo:
            cause = call.excinfo.value.__cause__ or call.excinfo.value
            self.broken[node.path.parent] = f"{node.path}: {type(cause).__name__}: {cause}"

    def pytest_runtestloop(self, session: "pytest.Session") -> bool:
        with suppress(EOFError, ConnectionError):
            while order := self.connection.recv():
                try:
                    result = self._check(session, order)
                except Exception as error:
                    cause = "".join(traceback.format_exception_only(error)).strip()
                    result = grader_error(order, cause)
                self.connection.send(result)
                if result.status == "grader-error":  # It must not spread to the next job.
                    self.bench.restart()
        return True

    def _check(self, session: "pytest.Session", order: Order) -> ChallengeResult:
        from _pytest.runner import runtestprotocol

        from mrdojo.checks.marking import Marking
        from mrdojo.checks.plugin import MARKINGS

        items = [item for item in session.items if item.path.parent == order.tests]
        if order.tests in self.broken or not items:
            return grader_error(order, self.broken.get(order.tests, f"{order.tests}: has no tests"))
        if not order.job.is_file():
            notes = [f"{order.job} is missing. `mrdojo init` puts the starter back."]
            return ChallengeResult(order.challenge.id, 0, order.points, "missing", notes=notes)
        markings = session.config.stash[MARKINGS]
        marking = Marking(self.bench, order.challenge, order.job, order.points)
        markings[order.tests] = marking
        try:
            for item, following in zip(items, [*items[1:], None], strict=True):
                known = len(marking.checks)
                runtestprotocol(item, log=False, nextitem=following)
                for check in marking.checks[known:] if order.live else ():
                    self.connection.send(check)
            return marking.result()
        finally:
            markings.clear()
            self.bench.workers.reset()


def grader_error(order: Order, cause: str) -> ChallengeResult:
    notes = [f"The grader failed, not the job: {cause}"]
    return ChallengeResult(order.challenge.id, 0, order.points, "grader-error", notes=notes)
