"""A page of results, for the terminal or for another program."""

import json
from dataclasses import asdict

from rich.cells import cell_len

from mrdojo.anagrams.results import Results
from mrdojo.escaping import printable


def as_json(results: Results) -> str:
    return json.dumps(asdict(results), indent=2)


def as_text(results: Results) -> str:
    if not results.pairs and results.page > 1:
        return f"No pairs on page {results.page}. Leave out --page to see the first."
    if not results.pairs:
        return "No pairs match."
    rows = [("#", "count", "left", "right", "count", "")] + [
        (
            str(pair.rank),
            f"{pair.left_count:,}",
            _one_line(pair.left),
            _one_line(pair.right),
            f"{pair.right_count:,}",
            "shares a word" if pair.shares_word else "",
        )
        for pair in results.pairs
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(_padded, row, widths, ">>><><")).rstrip() for row in rows]
    if results.more:
        lines.append(f"\nThere are more: add --page {results.page + 1}")
    return "\n".join(lines)


def _one_line(phrase: str) -> str:
    return " ".join(printable(phrase).split())


def _padded(text: str, width: int, alignment: str) -> str:
    # Not `format`, which counts characters: marks take no room and some scripts take double.
    padding = " " * (width - cell_len(text))
    return padding + text if alignment == ">" else text + padding
