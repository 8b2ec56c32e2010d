"""A checking process: one pytest session that runs its tests again for each job it is sent."""

import gc
import os
import signal
import sys
from contextlib import closing, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from mrdojo.checks.context import CheckContext
from mrdojo.checks.results import GRADER_FAILED, ChallengeResult
from mrdojo.checks.runner.reads import Reads
from mrdojo.checks.settings import CheckRequest, Settings
from mrdojo.errors import located

if TYPE_CHECKING:
    import pytest

_UNUSED_PLUGINS = (
    "cacheprovider doctest faulthandler junitxml logging pastebin stepwise threadexception "
    "unraisableexception warnings"
)


def serve(
    connection: Connection, settings: Settings, test_folders: list[Path], scratch: Path
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Both are needed: on a Windows console, sys.stdout does not write through its descriptor.
    sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    os.dup2(sys.stdout.fileno(), 1)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    gc.set_threshold(200_000, 50, 100)  # Answers are millions of objects that are not garbage.
    try:
        context = CheckContext(settings, scratch)  # The workers start while pytest is imported.
    except OSError as error:
        with suppress(EOFError, ConnectionError):
            connection.send(grader_error(connection.recv(), str(error)))
        return
    with closing(context):
        import pytest

        reads = Reads([path.parent if path.is_file() else path for path in test_folders])
        if settings.secret:  # Only a class's results are kept.
            reads.watch()
        root = str(test_folders[0].parent)
        args = ["-q", "-s", "--tb=no", "--import-mode=importlib", "-p", "mrdojo.checks.plugin"]
        args += ["-c", os.devnull, "--rootdir", root, "--confcutdir", root]
        args += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        # pytest would collect a file twice if its folder is named too.
        paths = [path for path in test_folders if set(path.parents).isdisjoint(test_folders)]
        pytest.main([*args, *map(str, paths)], plugins=[RequestLoop(connection, context, reads)])


class RequestLoop:
    """Takes the place of pytest's own loop over the tests."""

    def __init__(self, connection: Connection, context: CheckContext, reads: Reads) -> None:
        self.connection, self.context, self.reads = connection, context, reads
        self.broken: dict[Path, str] = {}

    def pytest_exception_interact(
        self, node: "pytest.Collector", call: "pytest.CallInfo[None]"
    ) -> None:
        if call.when == "collect" and call.excinfo:
            self.broken[node.path.parent] = f"{node.path.name}: {located(call.excinfo.value)}"

    def pytest_runtestloop(self, session: "pytest.Session") -> bool:
        with suppress(EOFError, ConnectionError):
            while request := self.connection.recv():
                try:
                    result = self._check(session, request)
                except Exception as error:
                    result = grader_error(request, located(error))
                result.reads = self.reads.of(request.tests)
                self.connection.send(result)
                gc.collect(1)  # A failure's traceback would keep the job's runs in memory.
        gc.freeze()  # The process is about to end, and need not go through all that it has kept.
        return True

    def _check(self, session: "pytest.Session", request: CheckRequest) -> ChallengeResult:
        from mrdojo.checks.marking import Marking
        from mrdojo.checks.plugin import MARKINGS, folder_of

        items = [item for item in session.items if item.path.parent == request.tests]
        for path in request.test_paths[1:]:
            if path.parent in self.broken:
                return grader_error(request, self.broken[path.parent])
        if request.tests in self.broken or not items:
            no_tests = f"{request.tests}: has no tests"
            return grader_error(request, self.broken.get(request.tests, no_tests))
        if not request.job.is_file():
            notes = [f"{request.job} is missing. `mrdojo init` puts the starter back."]
            return ChallengeResult(request.challenge.id, 0, request.points, "missing", notes=notes)
        markings = session.config.stash[MARKINGS]
        marking = Marking(self.context, request.challenge, request.job, request.points)
        items = _with_own_tests(items, session, request)
        if request.is_final:
            secret = request.challenge.secret_tests
            items += [item for item in session.items if item.path in secret]
        markings.update({folder_of(item): marking for item in items})
        try:
            for item, following in zip(items, [*items[1:], None], strict=True):
                known = len(marking.checks)
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                if request.live:
                    for check in marking.checks[known:]:
                        self.connection.send(check)
            result = marking.result()
            if result.full_marks and request.compares_cost:
                result.reference_cost = marking.job.reference_cost()
            return _with_secrets_counted(result, request.secret_tests_left_out)
        finally:
            markings.clear()
            # pytest would keep a report on each test for a summary that nobody sees.
            if reporter := session.config.pluginmanager.get_plugin("terminalreporter"):
                reporter.stats.clear()
            self.context.workers.reset()


def _with_secrets_counted(result: ChallengeResult, left_out: int) -> ChallengeResult:
    if left_out:
        tests = "1 secret test" if left_out == 1 else f"{left_out} secret tests"
        result.notes.append(f"This score is not final: your mark also depends on {tests}.")
    return replace(result, secret_tests_left_out=left_out)


def _with_own_tests(
    items: "list[pytest.Item]", session: "pytest.Session", request: CheckRequest
) -> "list[pytest.Item]":
    """The challenge's tests, and after those of each level the ones that a student has added."""
    from mrdojo.checks.plugin import LEVELS, level_of

    real = {(item.path.name, item.name) for item in items}
    own = [item for item in session.items if item.path in request.own_tests]
    added = [item for item in own if (item.path.name, item.name) not in real]
    return sorted([*items, *added], key=lambda item: LEVELS.index(level_of(item)))


def grader_error(request: CheckRequest, cause: str) -> ChallengeResult:
    notes = [f"{GRADER_FAILED} {cause}"]
    return ChallengeResult(request.challenge.id, 0, request.points, "grader-error", notes=notes)
