"""Checks jobs on all cores."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self

from mrdojo.checks.checker import grader_error, serve
from mrdojo.checks.results import ChallengeResult, CheckResult
from mrdojo.checks.settings import Order, Settings
from mrdojo.engine.running import cores


class Checkers:
    """Checking processes, which stay warm between calls to `check`."""

    def __init__(self, settings: Settings, test_folders: Iterable[Path], most: int) -> None:
        self.settings, self.test_folders = settings, list(dict.fromkeys(test_folders))
        self.processes: dict[Connection, BaseProcess] = {}
        self.busy: dict[Connection, Order] = {}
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
        self, orders: Iterable[Order], on_check: Callable[[CheckResult], None] = lambda _: None
    ) -> Iterator[tuple[Order, ChallengeResult]]:
        """Each order with its result, as it finishes."""
        waiting = iter(orders)
        while True:
            for connection in self.processes.keys() - self.busy.keys():
                if order := next(waiting, None):
                    self.busy[connection] = order
                    with suppress(OSError):  # A dead checker shows when its result is read.
                        connection.send(order)
            if not self.busy:
                return
            for connection in wait(list(self.busy)):  # type: ignore[assignment]
                order = self.busy[connection]
                try:
                    result = connection.recv()
                except (EOFError, OSError):
                    self.processes.pop(connection).join()
                    self._start()
                    result = grader_error(order, "its process ended unexpectedly")
                if isinstance(result, CheckResult):
                    on_check(result)
                else:
                    del self.busy[connection]
                    yield order, result

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            arguments = theirs, self.settings, self.test_folders
            self.processes[ours] = context.Process(target=serve, args=arguments, daemon=True)
            self.processes[ours].start()


def check_all(orders: list[Order], settings: Settings) -> Iterator[ChallengeResult]:
    """The results in the order of the orders, each as soon as its turn comes."""
    finished: dict[Order, ChallengeResult] = {}
    turn = 0
    with Checkers(settings, (order.tests for order in orders), len(orders)) as checkers:
        for order, result in checkers.check(orders):
            finished[order] = result
            while turn < len(orders) and orders[turn] in finished:
                yield finished[orders[turn]]
                turn += 1
