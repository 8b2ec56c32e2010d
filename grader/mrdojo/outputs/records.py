"""A job's output, read back: `JSON key TAB JSON value` on each line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.outputs import OutputRules
from mrdojo.errors import UserError
from mrdojo.job.files import input_files, read_lines

QUOTED_CHARACTERS = 80

_decode_quickly = msgspec.json.Decoder().decode


def read_records(path: Path) -> Iterator[tuple[Any, Any]]:
    """The (key, value) records of an output file, or of a folder of part files."""
    return ((key, value) for _, _, key, value in located_records(path))


def read_plain_records(path: Path) -> Iterator[tuple[str, str]]:
    """The same for an output of plain lines, where a key is whatever comes before a tab."""
    for file in input_files([path]):
        yield from (OutputRules("text").read(line) for line in read_lines(file) if line.strip())


def records_of(challenge: Challenge, path: Path) -> Iterator[tuple[Any, Any]]:
    is_text = challenge.manifest.output.format == "text"
    return read_plain_records(path) if is_text else read_records(path)


def located_records(path: Path) -> Iterator[tuple[Path, int, Any, Any]]:
    """(file, line number, key, value) for each record, for callers that check its shape."""
    for file in input_files([path]):
        for number, line in enumerate(read_lines(file), 1):
            if not line or line.isspace():
                continue
            key, tab, value = line.partition("\t")
            try:
                if not tab:
                    raise UserError(f"no tab in {quoted(line)}")
                record = file, number, _decode(key, "key"), _decode(value, "value")
            except UserError as cause:
                raise UserError(
                    f"{file}, line {number}: {cause}. "
                    "A job's output has a JSON key, a tab and a JSON value on each line."
                ) from None
            yield record


def quoted(text: str) -> str:
    """The start of a text, for an error message."""
    return repr(text[:QUOTED_CHARACTERS]) + ("..." if len(text) > QUOTED_CHARACTERS else "")


def _decode(text: str, role: str) -> Any:
    try:
        return _decode_quickly(text)
    except (ValueError, RecursionError):
        pass  # Jobs write with `json`, which also allows NaN and lone surrogates.
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise UserError(f"the {role} {quoted(text)} is not JSON ({cause})") from None
