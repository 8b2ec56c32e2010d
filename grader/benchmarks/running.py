"""`mrdojo run` beside mrjob's runners, and at ten times the size."""

import gc
import json
import os
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean, median

import corpora
from measuring import MRDOJO, RUNS, Row, row, timed, typical

from mrdojo.catalog import datasets
from mrdojo.catalog.challenges import find
from mrdojo.engine.jobs.loader import Loader, catch_launches
from mrdojo.engine.messages import Program
from mrdojo.engine.runners.launch import cores
from mrdojo.job import LineJob
from mrdojo.job.rounds import loops_of

FAR_BEHIND = 1.3  # times the time of the other runner
PLAIN_JOBS = sorted(Path(__file__).with_name("plain_jobs").glob("*.py"))


def solution_commands(folder: Path, megabytes: int, own_inputs: bool) -> dict[str, list[object]]:
    """Each solution with its arguments. BENCHMARK_TEXT and BENCHMARK_NGRAMS name other inputs."""
    given = os.environ if own_inputs else {}
    text = given.get("BENCHMARK_TEXT") or corpora.write_text(folder / "text", megabytes)
    ngrams = given.get("BENCHMARK_NGRAMS") or corpora.write_ngrams(folder / "ngrams", megabytes)
    arguments: dict[str, list[object]] = {
        "word_count": [text],
        "reduce_side_join": [
            text,
            shutil.copy(datasets.path_of("stopwords"), folder / "list.stop"),
        ],
        "tf_idf": [text],
        "inverted_index": [text],
        "stopword_join": [text, "--stopwords", datasets.path_of("stopwords")],
        "ngram_counts": [text],
        "anagram_groups": [ngrams],
        "tf_histograms": [text],
        "phrase_search": [text, "--phrases", datasets.path_of("phrases")],
        "flight_delays": [corpora.write_flights(folder / "flights", megabytes)],
        "top_words": [text],
        "next_word": [text],
        "longest_silence": [text],
        "word_ladder": [text, "--start", "war"],
        # These two shuffle their input many times over, so they get a tenth as much.
        "pagerank": [corpora.write_links(folder / "links", megabytes / 10)],
        "similar_lines": [corpora.write_text(folder / "less text", megabytes / 10)],
    }
    return {name: [find(name).solution, *args] for name, args in arguments.items()}


def _commands(folder: Path, megabytes: int, own_inputs: bool) -> dict[str, list[object]]:
    """The sixteen jobs that are timed: thirteen solutions, and three plain MRJobs."""
    commands = solution_commands(folder, megabytes, own_inputs)
    _, text = commands.pop("word_count")
    del commands["reduce_side_join"], commands["tf_idf"]
    return commands | {job.stem: [job, text] for job in PLAIN_JOBS}


def _records(path: Path) -> list[str]:
    lines = path.read_bytes().splitlines()
    return sorted(repr(json.loads(b"[%s]" % line.replace(b"\t", b","))) for line in lines)


def _over_a_dict(command: list[str]) -> float | None:
    """The seconds that the job's mappers and reducers take if only a dict lies between them."""
    lines = Path(command[1]).read_text(encoding="utf-8").splitlines()
    catch_launches()
    with Loader(Program(command[0], command[2:])).job() as job:
        if any(loops_of(job)):
            return None  # Rounds need counters, and so an engine.
        records = list(enumerate(lines) if isinstance(job, LineJob) else zip(repeat(None), lines))
        start = time.perf_counter()
        for number, step in enumerate(job.steps()):
            groups = defaultdict(list)
            for key, value in job.map_pairs(records, number):
                groups[tuple(key) if type(key) is list else key].append(value)
            in_order = sorted if job.sort_values() else iter
            records = list(step["reducer_init"]() or ()) if step["reducer_init"] else []
            for key in sorted(groups):
                records += step["reducer"](key, iter(in_order(groups[key]))) or ()
            if step["reducer_final"]:
                records += step["reducer_final"]() or ()
        return time.perf_counter() - start


def _bare_dict(command: list[object]) -> str:
    """The yardstick for any engine: that time, as if all cores shared it evenly."""
    with ProcessPoolExecutor(1, get_context("spawn"), gc.disable, max_tasks_per_child=1) as pool:
        times = list(pool.map(_over_a_dict, [list(map(str, command))] * RUNS))
    return "none" if None in times else f"{median(times) / cores():.2f}"


def _mrjobs_best(command: list[object], output: Path) -> tuple[str, float]:
    """The faster runner and its median time. One that is far behind at first is run only once."""
    stock = [sys.executable, *command, "--no-conf"]
    runners = {"inline": stock, "local": [*stock, "-r", "local", "--no-bootstrap-mrjob"]}
    first = {name: timed(runner, output).seconds for name, runner in runners.items()}
    medians = {
        name: median([first[name], *(timed(runner).seconds for _ in range(RUNS - 1))])
        for name, runner in runners.items()
        if first[name] < FAR_BEHIND * min(first.values())
    }
    return min(medians.items(), key=lambda each: each[1])


def measure() -> Iterator[Row]:
    if not find_spec("ujson"):
        raise SystemExit("mrjob's best set-up needs ujson: pip install ujson")
    speeds = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for job, command in _commands(folder, 10, own_inputs=True).items():
            ours = typical([*MRDOJO, "run", *command], folder / "ours").seconds
            runner, theirs = _mrjobs_best(command, folder / "theirs")
            if _records(folder / "ours") != _records(folder / "theirs"):
                raise RuntimeError(f"{job}: the outputs differ")
            speeds.append(theirs / ours)
            times = f"{ours:.2f} / {theirs:.2f} / {_bare_dict(command)}"
            yield row(f"{job}: mrdojo / mrjob's {runner} runner / a bare dict", times, "s")
            yield row(f"{job}: speed over mrjob's best", speeds[-1], "times")
    yield row("all sixteen over mrjob's best", geometric_mean(speeds), "times")


def measure_growth() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        tens, hundreds = _commands(Path(small), 10, False), _commands(Path(large), 100, False)
        for job in tens:
            before, after = (
                typical([*MRDOJO, "run", *c[job]], memory=True) for c in (tens, hundreds)
            )
            yield row(f"{job}: time on 10 times the input", after.seconds / before.seconds, "times")
            yield row(f"{job}: its peak memory", round(after.peak_mb), "MB")
