"""`mrdojo cost`: its forecasts beside real runs of 30 times the size, and how long it takes."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import corpora
from measuring import MRDOJO, RUNS, Row, row, timed, typical
from running import solution_commands

from mrdojo.catalog.cases import as_bytes
from mrdojo.catalog.challenges import find
from mrdojo.catalog.sample import Sampler
from mrdojo.engine.splitter import as_stored

TIMES = 30
FIGURES = ("shuffled_bytes", "cpu_seconds")


def _cost(command: list[object], folder: Path) -> dict:
    timed([*MRDOJO, "cost", *command, "--json"], folder / "cost.json")
    [record] = json.loads((folder / "cost.json").read_text(encoding="utf-8"))
    return record


def measure() -> Iterator[Row]:
    within = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = solution_commands(folder, 10, own_inputs=True)
        for job, (script, whole, *others) in commands.items():
            piece = as_stored(Path(whole))
            # A stretch ends with a whole line, so a little less is asked for.
            [text] = Sampler({"": piece}).sample(piece.size // (TIMES + 4)).files.values()
            sample = folder / "sample"
            sample.write_bytes(as_bytes(text))
            assert piece.size >= TIMES * sample.stat().st_size
            size = ["--size", piece.size, "--machines", 1]
            ratios = []
            for _ in range(RUNS):
                forecast = _cost([script, sample, *others, *size], folder)["forecast"]
                real = _cost([script, whole, *others], folder)
                ratios.append([forecast[figure] / real[figure] for figure in FIGURES])
            errors = list(map(median, zip(*ratios, strict=True)))
            within += all(0.5 <= error <= 2 for error in errors)
            both = " / ".join(f"{error:.2f}" for error in errors)
            yield row(f"{job}: forecast over real, shuffle / processor time", both, "times")
    yield row("solutions with both within a factor of two", f"{within} of {len(commands)}")


def measure_times() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        for megabytes in (1, 10, 100):
            text = corpora.write_text(Path(name, f"text-{megabytes}"), megabytes)
            job = [find("word-count").solution, text]
            run = typical([*MRDOJO, "run", *job]).seconds
            cost = typical([*MRDOJO, "cost", *job], memory=True)
            forecast = typical([*MRDOJO, "cost", *job, "--size", "800GB"]).seconds
            times = f"{run:.2f} / {cost.seconds:.2f} / {forecast:.2f}"
            yield row(f"a word count of {megabytes} MB: run / cost / cost --size", times, "s")
            yield row("the memory of cost", round(cost.peak_mb), "MB")
