"""Streaming scripts under `mrdojo run`, beside madoop and a shell's `map | sort | reduce`."""

import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import corpora
from measuring import MRDOJO, RUNS, Row, middle, row, timed, typical

MAPPER, REDUCER = (Path(__file__).with_name("scripts") / name for name in ("map.py", "reduce.py"))
MEGABYTES = 10


def _lines(*files: Path) -> list[bytes]:
    return sorted(line for file in files for line in file.read_bytes().splitlines())


def measure() -> Iterator[Row]:
    if not find_spec("madoop"):
        raise SystemExit("this benchmark's peer is missing: pip install madoop")
    # So that the scripts' first lines find the same Python as mrdojo uses.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    os.environ.pop("PYTHONUNBUFFERED", None)  # It would slow down only the peers.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = corpora.write_text(folder / "text", MEGABYTES)
        ours, piped = folder / "ours", folder / "piped"
        theirs = [folder / f"theirs-{number}" for number in range(RUNS)]
        mrdojo = typical([*MRDOJO, "run", "--mapper", MAPPER, "--reducer", REDUCER, text], ours)
        scripts = ["-mapper", MAPPER, "-reducer", REDUCER]
        madoop = middle(
            [timed(["madoop", "-input", text, "-output", out, *scripts]) for out in theirs]
        )
        mapper, reducer, source = (shlex.quote(str(path)) for path in (MAPPER, REDUCER, text))
        shell = typical(["sh", "-c", f"{mapper} < {source} | LC_ALL=C sort | {reducer}"], piped)
        if not _lines(ours) == _lines(piped) == _lines(*theirs[0].iterdir()):
            raise RuntimeError("the outputs differ")
    times = f"{mrdojo.seconds:.2f} / {madoop.seconds:.2f} / {shell.seconds:.2f}"
    yield row(f"a word count of {MEGABYTES} MB: mrdojo / madoop / map | sort | reduce", times, "s")
    yield row("speed over madoop", madoop.seconds / mrdojo.seconds, "times")
