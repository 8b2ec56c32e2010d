"""Phrase search at full size on both engines, and a slice of it beside Spark SQL's LIKE join."""

import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import corpora
from measuring import MRDOJO, Row, row, typical

from mrdojo.catalog.challenges import find

PHRASES, LINES, SLICE_LINES = 80_000, 1_500_000, 500
LIKE_JOIN = Path(__file__).with_name("like_join.py")


def _hits(path: Path) -> list[tuple[str, int]]:
    """Each phrase, with the number of lines that have it."""
    with path.open("rb") as output:
        records = (map(json.loads, line.split(b"\t")) for line in output)
        return sorted((phrase, len(postings)) for phrase, postings in records)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        text, part, phrases, here, spark, like = (
            Path(name, file) for file in ("text", "part", "phrases", "here", "spark", "like")
        )
        corpora.write_lines(text, LINES)
        corpora.write_phrases(phrases, PHRASES)
        search = [*MRDOJO, "run", find("phrase-search").solution, "--phrases", phrases]
        size = f"{PHRASES:,} phrases, {LINES:,} lines ({text.stat().st_size / 1e6:.0f} MB)"

        run = typical([*search, text], here, memory=True)
        yield row(f"{size}: embedded engine", round(run.seconds), "s")
        yield row("its peak memory", round(run.peak_mb), "MB")
        run = typical([*search, text, "--engine=spark"], spark)
        if sorted(here.read_bytes().splitlines()) != sorted(spark.read_bytes().splitlines()):
            raise RuntimeError("the engines' outputs differ")
        yield row(f"{size}: Spark", round(run.seconds), "s")
        yield row("matching lines, over all phrases", sum(n for _, n in _hits(here)))

        with text.open("rb") as lines:
            part.write_bytes(b"".join(islice(lines, SLICE_LINES)))
        ours = typical([*search, part, "--engine=spark"], spark).seconds
        theirs = typical([sys.executable, LIKE_JOIN, part, phrases], like).seconds
        if _hits(spark) != _hits(like):
            raise RuntimeError("the LIKE join finds other lines")
    times = f"{ours:.1f} / {theirs:.1f}"
    yield row(f"{SLICE_LINES:,} lines: the reference on Spark / Spark SQL's LIKE join", times, "s")
    yield row("speed over the LIKE join", theirs / ours, "times")
