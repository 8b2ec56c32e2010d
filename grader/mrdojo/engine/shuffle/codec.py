"""Records to lines and back: through the job's protocol, or in bulk when that is standard JSON."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mrjob.protocol import StandardJSONProtocol

from mrdojo.job.files import CHUNK_BYTES

Pair = tuple[Any, Any]
Reader = Callable[[bytes], Pair]
Writer = Callable[[Any, Any], bytes]

quote = json.encoder.encode_basestring_ascii
# What json.dumps builds on every call, built once: the same text and errors at a fifth of the cost.
json_chunks = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None, json.JSONEncoder().default, quote, None, ": ", ", ", False, False, True
)


class Unencodable(Exception):
    """The protocol refused a record; its own error is the cause."""

    def __init__(self, key: Any, value: Any) -> None:
        self.record = key, value


def is_json(method: Reader | Writer) -> bool:
    return type(getattr(method, "__self__", None)) is StandardJSONProtocol


def json_refusal(key: Any, value: Any, error: Exception) -> Unencodable:
    """The error that the protocol itself gives, which also tells a cycle from deep nesting."""
    refusal = Unencodable(key, value)
    refusal.__cause__ = error
    try:
        StandardJSONProtocol().write(key, value)
    except Exception as own_error:
        refusal.__cause__ = own_error
    return refusal


def encoded(pairs: Iterable[Pair], write: Writer) -> Iterator[list[str]]:
    """Chunks of lines. Each line is made at once, because a job may change what it has yielded."""
    chunk, room = [], CHUNK_BYTES
    for line in _json_lines(pairs) if is_json(write) else _protocol_lines(pairs, write):
        chunk.append(line)
        room -= len(line) + 1
        if room < 0:
            yield chunk
            chunk, room = [], CHUNK_BYTES
    yield chunk


def _json_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    join = "".join
    for key, value in pairs:
        try:
            key_text = quote(key) if type(key) is str else join(json_chunks(key, 0))
            line = f"{key_text}\t{value if type(value) is int else join(json_chunks(value, 0))}"
        except Exception as error:
            raise json_refusal(key, value, error)  # noqa: B904
        yield line


def _protocol_lines(pairs: Iterable[Pair], write: Writer) -> Iterator[str]:
    for key, value in pairs:
        try:
            line = str(write(key, value), "latin-1")
        except Exception as error:
            raise Unencodable(key, value) from error
        # On a cluster, a newline inside a record starts another.
        yield from line.split("\n")


def decoded(lines: list[str], read: Reader) -> Iterator[Pair]:
    """The pairs in lines that `encoded` wrote."""
    if not is_json(read):
        return (read(line.encode("latin-1").rstrip(b"\r")) for line in lines)
    return _json_pairs(lines)


def _json_pairs(lines: list[str]) -> Iterator[Pair]:
    fields = iter(json.loads("[" + ",".join(lines).replace("\t", ",") + "]"))
    last_text = last_key = None
    for line, key, value in zip(lines, fields, fields, strict=True):
        # As in the protocol, neighbours with one key share one decoded object.
        if last_text is None or not line.startswith(last_text):
            last_text, last_key = line[: line.index("\t") + 1], key
        yield last_key, value
