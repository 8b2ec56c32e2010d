"""Records to lines and back: through the job's protocol, or more directly if that is JSON."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from mrdojo.engine.shuffle.quickjson import any_json, from_json, writer_of
from mrdojo.job.files import CHUNK_BYTES

Pair = tuple[Any, Any]
Reader = Callable[[bytes], Pair]
Writer = Callable[[Any, Any], bytes]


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
                    key_text = writer_of(type(key), any_json)(key)
                    if type(value) is int:
                        line = f"{key_text}\t{value}"
                    else:
                        line = f"{key_text}\t{writer_of(type(value), any_json)(value)}"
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


def protocol_of(method: Reader | Writer) -> type:
    return type(getattr(method, "__self__", None))


def is_json(method: Reader | Writer) -> bool:
    from mrjob.protocol import StandardJSONProtocol  # Slow to import, and only workers need it.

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
    in_bulk = _json_fields(lines) if is_json(read) else None
    if in_bulk is None:
        yield from (read(line.encode("latin-1").rstrip(b"\r")) for line in lines)
        return
    fields = iter(in_bulk)
    last_text = last_key = None
    for line, key, value in zip(lines, fields, fields, strict=True):
        # As in the protocol, neighbours with one key share one decoded object.
        if last_text is None or not line.startswith(last_text):
            last_text, last_key = line[: line.index("\t") + 1], key
        yield last_key, value


def _json_fields(lines: list[str]) -> list[Any] | None:
    """Every key and value in one list. None if a line is unusual, as a command's may be."""
    text = "[" + ",".join(lines).replace("\t", ",") + "]"
    try:
        fields: list[Any] = from_json(text)
    except ValueError:
        return None
    return fields if len(fields) == 2 * len(lines) and text.isascii() else None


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
        value = json.loads(text)
        return shown(value) if json.dumps(value) == text else text  # A script's 1.50 stays so.
    except (ValueError, RecursionError):
        return text


def readable_fields(line: str) -> tuple[str, str]:
    key, _, value = line.partition("\t")
    return readable(key), readable(value)
