"""Times a command, and follows the memory of all of its processes."""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import psutil

MRDOJO = [sys.executable, "-P", "-m", "mrdojo"]
RUNS = 3  # Each time is the median of so many.
Row = dict[str, object]


def row(what: str, value: object, unit: str = "") -> Row:
    return {
        "what": what,
        "value": round(value, 2) if isinstance(value, float) else value,
        "unit": unit,
    }


@dataclass
class Measured:
    seconds: float
    peak_mb: float = 0


def timed(
    command: list[object],
    output: Path | None = None,
    cwd: Path | None = None,
    memory: bool = False,
    exits: tuple[int, ...] = (0,),
) -> Measured:
    """With `memory`, also the peak of the resident sizes of the process and its descendants."""
    result, ended = Measured(0), threading.Event()

    def follow(pid: int) -> None:
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
                result.peak_mb = max(result.peak_mb, sum(p.memory_info().rss for p in family) / 1e6)

    with open(output, "wb") if output else tempfile.TemporaryFile() as out:
        start = time.perf_counter()
        with subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=subprocess.PIPE,
            cwd=cwd,
        ) as process:
            if memory:
                threading.Thread(target=follow, args=[process.pid], daemon=True).start()
            _, errors = process.communicate()
        result.seconds = time.perf_counter() - start
    ended.set()
    if process.returncode not in exits:
        raise RuntimeError(f"{command} failed:\n{errors.decode(errors='replace')[-2000:]}")
    return result


def middle(runs: list[Measured]) -> Measured:
    return Measured(median(run.seconds for run in runs), median(run.peak_mb for run in runs))


def typical(command: list[object], *more: Any, runs: int = RUNS, **named: Any) -> Measured:
    """The median of several runs, each made by `timed` with these arguments."""
    return middle([timed(command, *more, **named) for _ in range(runs)])


def typical_rows(measure: Callable[[], Iterable[Row]]) -> Iterator[Row]:
    """The rows of several runs of a measurement, each with the median of its values."""
    for rows in zip(*(list(measure()) for _ in range(RUNS)), strict=True):
        yield rows[0] | {"value": median(each["value"] for each in rows)}
