"""Records to lines and back: through the job's protocol, or more directly if that is JSON."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import isfinite
from typing import Any

from mrjob.protocol import StandardJSONProtocol

from mrdojo.job.files import CHUNK_BYTES

Pair = tuple[Any, Any]
Reader = Callable[[bytes], Pair]
Writer = Callable[[Any, Any], bytes]

json_text = json.JSONEncoder(check_circular=False).encode
# The encoder is quick with a string, but takes a microsecond to get ready for anything else.
SHORT_LIST = 4


class Unencodable(Exception):
    """The protocol refused a record, which is the argument. Its own error is the cause."""


@dataclass
class Output:
    """What a mapper, combiner or reducer yields, and the protocol that encodes it."""

    pairs: Iterable[Pair]
    write: Writer

    def lines(self) -> Iterator[list[str]]:
        """Chunks of lines. Each is made at once, since a job may change what it has yielded."""
        write, as_json = self.write, is_json(self.write)
        chunk, room = [], CHUNK_BYTES
        for key, value in self.pairs:
            try:
                if as_json:
                    key_text = json_text(key) if type(key) is str else quick_json(key)
                    line = f"{key_text}\t{value if type(value) is int else quick_json(value)}"
                    chunk.append(line)
                else:
                    line = str(write(key, value), "latin-1")
                    chunk += line.split("\n")  # On a cluster, a newline starts another record.
            except Exception as error:
                raise self.refusal(key, value, error)  # noqa: B904
            room -= len(line) + 1
            if room < 0:
                yield chunk
                chunk, room = [], CHUNK_BYTES
        yield chunk

    def refusal(self, key: Any, value: Any, error: Exception) -> Unencodable:
        """The error that the protocol itself gives, which tells a cycle from deep nesting."""
        refusal = Unencodable((key, value))
        refusal.__cause__ = error
        try:
            self.write(key, value)
        except Exception as own_error:
            refusal.__cause__ = own_error
        return refusal


@dataclass
class Printed:
    """What a command prints, in chunks of lines."""

    chunks: Iterable[list[str]]

    def lines(self) -> Iterator[list[str]]:
        return iter(self.chunks)


def quick_json(value: Any) -> str:
    """The same text as json.dumps gives, sooner for numbers and short lists."""
    kind = type(value)
    if (kind is tuple or kind is list) and len(value) <= SHORT_LIST:
        items = []
        for item in value:
            kind = type(item)
            if kind is int:
                items.append(f"{item}")
            else:
                items.append(json_text(item) if kind is str else quick_json(item))
        return f"[{', '.join(items)}]"
    if kind is int or (kind is float and isfinite(value)):
        return repr(value)
    return "null" if value is None else json_text(value)


def protocol_of(method: Reader | Writer) -> type:
    return type(getattr(method, "__self__", None))


def is_json(method: Reader | Writer) -> bool:
    return protocol_of(method) is StandardJSONProtocol


def lines_of(chunk: bytes) -> list[str]:
    return chunk.decode("latin-1").removesuffix("\n").split("\n")


def with_plain_line_ends(chunk: bytes) -> bytes:
    if b"\r" in chunk:
        chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return chunk if chunk.endswith(b"\n") else chunk + b"\n"


def bytes_of(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode("latin-1")


def decoded(lines: list[str], read: Reader) -> Iterator[Pair]:
    if not is_json(read):
        yield from (read(line.encode("latin-1").rstrip(b"\r")) for line in lines)
        return
    fields = iter(json.loads("[" + ",".join(lines).replace("\t", ",") + "]"))
    last_text = last_key = None
    for line, key, value in zip(lines, fields, fields, strict=True):
        # As in the protocol, neighbours with one key share one decoded object.
        if last_text is None or not line.startswith(last_text):
            last_text, last_key = line[: line.index("\t") + 1], key
        yield last_key, value


def plain(text: str) -> str:
    """Text that can be sent: without lone surrogates."""
    return text.encode(errors="backslashreplace").decode()


def shown(value: Any) -> str:
    """A key or a value, for a person to read."""
    try:
        return plain(json.dumps(value, ensure_ascii=False))
    except (TypeError, ValueError):
        return plain(repr(value))


def readable(encoded: str) -> str:
    """An encoded key or value, spelt as `shown` spells it if it is JSON."""
    text = encoded.encode("latin-1").decode(errors="backslashreplace")
    try:
        return shown(json.loads(text))
    except (ValueError, RecursionError):
        return text


def readable_fields(line: str) -> tuple[str, str]:
    key, _, value = line.partition("\t")
    return readable(key), readable(value)
