"""The student's commands: `check` and `watch` beside a plain run, and the cost of starting up."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import MRDOJO, RUNS, Row, row, timed, typical

from mrdojo.catalog.challenges import Challenge, find_all
from mrdojo.outputs.demo import command_line

SIX = [challenge for challenge in find_all() if challenge.manifest.demo]


def _job_in(dojo: Path, challenge: Challenge) -> Path:
    return dojo / "challenges" / challenge.name / challenge.starter.name


def _solved_workspace(folder: Path) -> Path:
    timed([*MRDOJO, "init", folder / "dojo"])
    for challenge in find_all():
        _job_in(folder / "dojo", challenge).write_bytes(challenge.solution.read_bytes())
    return folder / "dojo"


def _watch_delays(dojo: Path) -> dict[str, tuple[float, float]]:
    """For each challenge, the time from a save to the first verdict, and to the last."""
    delays = {}
    with subprocess.Popen([*MRDOJO, "watch", "-v"], cwd=dojo, stdout=subprocess.PIPE) as watch:

        def seen(text: str) -> float:
            next(line for line in watch.stdout or () if text.encode() in line)
            return time.perf_counter()

        try:
            seen("Watching")
            for challenge in find_all():
                job, saved = _job_in(dojo, challenge), time.perf_counter()
                job.write_bytes(job.read_bytes() + b"\n")
                delays[challenge.id] = seen(" correct ") - saved, seen("Watching") - saved
        finally:
            watch.terminate()
    return delays


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dojo, plain = _solved_workspace(folder), {}
        for challenge in find_all():
            args = command_line(challenge.model.real_data(), folder / challenge.name)
            command = [sys.executable, challenge.solution, *args]
            plain[challenge.id] = typical(command, cwd=folder).seconds
        for which, ids in ("the demo's six", [c.id for c in SIX]), ("all", list(plain)):
            # It fails unless all have full marks.
            ours = typical([*MRDOJO, "check", *ids], cwd=dojo).seconds
            theirs = sum(plain[each] for each in ids)
            yield row(f"{which}: check / a plain run of each", f"{ours:.2f} / {theirs:.2f}", "s")
            yield row(f"{which}: check over the plain runs", ours / theirs, "times the time")
        watches = [_watch_delays(dojo) for _ in range(RUNS)]
        for name in plain:
            first, last = map(median, zip(*(delays[name] for delays in watches), strict=True))
            times = f"{first:.2f} / {last:.2f} / {plain[name]:.2f}"
            yield row(f"{name}: watch's first verdict / its last / plain run", times, "s")


def measure_start_up() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        dojo = _solved_workspace(Path(name))
        importing = typical([sys.executable, "-c", "import mrjob.job, pytest"], runs=9).seconds
        yield row("importing mrjob and pytest", importing, "s")
        for command in ("--help", "list"):
            share = typical([*MRDOJO, command], cwd=dojo, runs=9).seconds / importing
            yield row(f"mrdojo {command}", share, "of that")
        index = "challenges/inverted_index/inverted_index.py"
        for command in (
            "init again",
            "hint inverted-index",
            "solution inverted-index",
            "submit",
            f"run {index} challenges/inverted_index/example.txt",
            f"run {index} inaugural -o index.txt",
            "lookup index.txt coherence",
            "plot inverted-index index.txt",
            "trace inverted-index",
            "cost inverted-index",
            "cost inverted-index --size 800GB",
            "check inverted-index",
            "run challenges/anagram_groups/anagram_groups.py ngrams -o groups.txt",
            "anagrams index groups.txt",
            "anagrams search --left instead",
            "demo",
        ):
            timing = typical([*MRDOJO, *command.split()], cwd=dojo, exits=(0, 1))
            yield row(f"mrdojo {command}", timing.seconds, "s")
