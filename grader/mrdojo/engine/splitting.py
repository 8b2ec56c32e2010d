"""Cuts input into splits of whole lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from mrdojo.engine.messages import Piece, Split
from mrdojo.engine.pieces import Spool
from mrdojo.engine.schedule import EACH_LINE
from mrdojo.job.files import UNPACKERS, file_chunks, line_starts

_LINE_END = re.compile(rb"\n|\r(?=[^\n])")
_WINDOW = 1 << 16


def end_to_end(files: Iterable[tuple[str, Piece]]) -> list[Split]:
    """One split for each file, numbered as if the files were joined."""
    splits, docno = [], 0
    for name, piece in files:
        splits.append(Split(piece, name, docno=docno))
        docno += piece.size
    return splits


def seekable(path: Path, spool: Spool) -> Piece:
    """A file's bytes. A packed file or a pipe is copied out, since its size must be known."""
    if path.suffix.lower() in UNPACKERS or not path.is_file():
        return spool.store_all(file_chunks(path))
    return as_stored(path)


def as_stored(path: Path) -> Piece:
    with open(path, "rb") as readable:
        return Piece(path=str(path.absolute()), length=readable.seek(0, 2))


def cut(split: Split, count: int) -> list[Split]:
    """At most `count` splits: with equally many lines if in memory, equally many bytes if not."""
    piece = split.piece
    if count == 1 or not piece.size:
        return [split]
    if piece.path:
        bounds = sorted({0, *_bounds_on_disk(piece, count), piece.size})
    else:
        bounds = list(line_starts(piece.data, 0))
        if count != EACH_LINE:
            lines = len(bounds) - 1
            bounds = sorted({bounds[lines * part // count] for part in range(count + 1)})
    return [_part(split, start, end) for start, end in pairwise(bounds)]


def _bounds_on_disk(piece: Piece, count: int) -> Iterator[int]:
    position = 0
    for part in range(1, count):
        position = max(position, piece.size * part // count)
        while position < piece.size:
            length = min(_WINDOW + 1, piece.size - position)
            window = replace(piece, start=piece.start + position, length=length).read()
            if line_end := _LINE_END.search(window):
                position += line_end.end()
                yield position
                break
            position += _WINDOW


def _part(split: Split, start: int, end: int) -> Split:
    piece = split.piece
    if piece.path:
        piece = replace(piece, start=piece.start + start, length=end - start)
    else:
        piece = Piece(piece.data[start:end])
    return Split(piece, split.name, split.position + start, split.docno + start)
