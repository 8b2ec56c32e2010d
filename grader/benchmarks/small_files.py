"""`mrdojo run` on many small files, beside the same text in one."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import corpora
from measuring import MRDOJO, Row, row, typical

from mrdojo.catalog.challenges import find

FILES = 3000
MEGABYTES = 3
WORD_COUNT = Path(__file__).with_name("plain_jobs") / "counting.py"


def _cut_up(text: Path, folder: Path) -> Path:
    lines = text.read_bytes().splitlines(keepends=True)
    folder.mkdir()
    for number in range(FILES):
        start, end = len(lines) * number // FILES, len(lines) * (number + 1) // FILES
        (folder / f"{number:04}.txt").write_bytes(b"".join(lines[start:end]))
    return folder


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = corpora.write_text(folder / "text", MEGABYTES)
        small_files = _cut_up(text, folder / "small")
        for job in (WORD_COUNT, find("inverted-index").solution):
            one = typical([*MRDOJO, "run", job, text], folder / "one").seconds
            many = typical([*MRDOJO, "run", job, small_files], folder / "many").seconds
            if (folder / "one").read_bytes() != (folder / "many").read_bytes():
                raise RuntimeError(f"{job.stem}: the outputs differ")
            yield row(f"{job.stem}: one file / {FILES:,} files", f"{one:.2f} / {many:.2f}", "s")
            yield row(f"{job.stem}: time for {FILES:,} files over one", many / one, "times")
