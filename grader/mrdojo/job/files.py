"""Input files as Hadoop reads them: which files, where lines end, and each line's docno."""

import bz2
import glob
import gzip
import os
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from itertools import accumulate
from pathlib import Path

from mrdojo.job.errors import InputError

CHUNK_BYTES = 1 << 18
MAX_LINE_BYTES = 64 << 20
UNPACKERS = {".gz": gzip.GzipFile, ".bz2": bz2.BZ2File}


def input_files(names: Iterable[str | Path]) -> list[Path]:
    """The files that these paths, folders and patterns stand for, in docno order."""
    files: list[Path] = []
    for name in map(str, names):
        if os.path.isdir(name):
            visible = sorted(n for n in os.listdir(name) if not n.startswith((".", "_")))
            files += input_files(os.path.join(name, child) for child in visible)
        elif os.path.exists(name):
            files.append(Path(name))
        elif matches := sorted(glob.glob(name)):
            files += input_files(matches)
        else:
            raise InputError(f"{name}: no such file or folder")
    return files


def file_chunks(path: Path) -> Iterator[bytes]:
    """A file's bytes, unpacked, in blocks of whole lines."""
    unpacker = UNPACKERS.get(path.suffix.lower())
    try:
        with unpacker(path) if unpacker else open(path, "rb") as stream:
            yield from line_chunks(stream, str(path))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from None


def line_chunks(stream: BufferedIOBase, name: str, length: int = 1 << 62) -> Iterator[bytes]:
    """The next `length` bytes of a stream, in blocks that end where a line ends."""
    unfinished = b""
    while chunk := stream.read(min(max(CHUNK_BYTES, len(unfinished)), length)):
        length -= len(chunk)
        block = unfinished + chunk
        # A final CR may be half of a CRLF, so it waits for the next block.
        end = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
        unfinished = block[end:]
        if len(unfinished) > MAX_LINE_BYTES:
            raise InputError(f"{name}: a line is longer than {MAX_LINE_BYTES >> 20} MB")
        if end:
            yield block[:end]
    if unfinished:
        yield unfinished


def raw_lines(block: bytes, position: int) -> list[bytes]:
    """The lines of a block that starts at this position in its file, without ends or a BOM."""
    return (block if position else block.removeprefix(BOM_UTF8)).splitlines()


def text_lines(block: bytes, position: int, name: str) -> list[str]:
    """`raw_lines`, as text."""
    try:
        block.decode()
    except UnicodeDecodeError as error:
        raise not_utf8(name, position + error.start) from None
    return list(map(bytes.decode, raw_lines(block, position)))


def not_utf8(name: str, position: int) -> InputError:
    return InputError(
        f"{name}: not UTF-8 at byte {position}. Save it as UTF-8, or convert it, naming its "
        "encoding after -f: iconv -f WINDOWS-1252 -t UTF-8 OLD > NEW"
    )


def line_starts(block: bytes, first: int) -> Iterator[int]:
    """The offset of each line of a block, counted from `first`, and then of the block's end."""
    return accumulate(map(len, block.splitlines(keepends=True)), initial=first)


def documents(blocks: Iterable[bytes], name: str, first: int = 0) -> Iterator[tuple[int, str]]:
    """The (docno, line) pairs of one file, whose first docno is `first`."""
    position = 0
    for block in blocks:
        lines = text_lines(block, position, name)
        yield from zip(line_starts(block, first + position), lines, strict=False)
        position += len(block)


def read_lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """The lines of a UTF-8 side file, whatever its line ends, BOM or compression."""
    return (line for _, line in documents(file_chunks(Path(path)), os.fspath(path)))
