"""Checks jobs on all cores."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self

from mrdojo.checks.results import ChallengeResult, CheckResult
from mrdojo.checks.runner.session import grader_error, serve
from mrdojo.checks.settings import CheckRequest, Settings
from mrdojo.engine.runners.launch import cores


class CheckerPool:
    """Checking processes, which stay warm between calls to `check`."""

    def __init__(self, settings: Settings, test_folders: Iterable[Path], most: int) -> None:
        self.settings, self.test_folders = settings, list(dict.fromkeys(test_folders))
        self.processes: dict[Connection, BaseProcess] = {}
        self.busy: dict[Connection, CheckRequest] = {}
        for _ in range(min(most, cores())):
            self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection, process in self.processes.items():
            if connection in self.busy:
                process.terminate()
            connection.close()
        for process in self.processes.values():
            process.join()

    def check(
        self,
        requests: Iterable[CheckRequest],
        on_check: Callable[[CheckResult], None] = lambda _: None,
    ) -> Iterator[tuple[CheckRequest, ChallengeResult]]:
        """Each request with its result, as it finishes."""
        waiting = iter(requests)
        while True:
            for connection in self.processes.keys() - self.busy.keys():
                if request := next(waiting, None):
                    self.busy[connection] = request
                    with suppress(OSError):  # A dead checker shows when its result is read.
                        connection.send(request)
            if not self.busy:
                return
            for connection in wait(list(self.busy)):  # type: ignore[assignment]
                request = self.busy[connection]
                try:
                    result = connection.recv()
                except (EOFError, OSError):
                    self.processes.pop(connection).join()
                    self._start()
                    result = grader_error(request, "its process ended unexpectedly")
                if isinstance(result, CheckResult):
                    on_check(result)
                else:
                    del self.busy[connection]
                    yield request, result

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            arguments = theirs, self.settings, self.test_folders
            self.processes[ours] = context.Process(target=serve, args=arguments, daemon=True)
            self.processes[ours].start()


def check_all(requests: list[CheckRequest], settings: Settings) -> Iterator[ChallengeResult]:
    """The results in the order of the requests, each as soon as its turn comes."""
    finished: dict[CheckRequest, ChallengeResult] = {}
    turn = 0
    tests = [path for request in requests for path in request.test_paths]
    with CheckerPool(settings, tests, len(requests)) as checkers:
        for request, result in checkers.check(requests):
            finished[request] = result
            while turn < len(requests) and requests[turn] in finished:
                yield finished[requests[turn]]
                turn += 1
