"""Progress and counters, on standard error."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mrdojo.engine.results import Run
from mrdojo.escaping import printable


@contextmanager
def progress_bar(log_every: float = math.inf) -> Iterator[Callable[[str, float], None]]:
    """A function of (label, share done). Off a terminal, it logs a line every so many seconds."""
    if not sys.stderr.isatty():
        logged_at = time.monotonic()

        def log(label: str, share: float) -> None:
            nonlocal logged_at
            if time.monotonic() > logged_at + log_every:
                logged_at = time.monotonic()
                print(label, file=sys.stderr)

        yield log
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label_column = TextColumn("{task.description}", markup=False)
    columns = label_column, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=1.0001)  # Reaching the total would stop the clock.
        yield lambda label, share: bar.update(task, description=label, completed=share)


def run_summary(run: Run) -> str:
    """What the job printed, then each step's figures and the job's own counters."""
    lines = [f"The job printed:\n{text}\n"] if (text := run.printed()) else []
    for number, step in enumerate([] if run.failure else run.steps, 1):
        lines.append(f"Step {number}: map tasks {len(step.maps)}, reducers {len(step.reduces)}")
        counters = step.figures() | {
            f"{group}: {name}": amount
            for group, amounts in sorted(step.counters().items())
            for name, amount in sorted(amounts.items())
        }
        lines += [f"  {name:<18} {amount:>14,}" for name, amount in counters.items()]
    return printable("\n".join(lines))
