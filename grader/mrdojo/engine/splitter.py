"""Cuts input into splits of whole lines."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from mrdojo.engine.messages import Piece, Split
from mrdojo.engine.pieces import Spool, chunks_of
from mrdojo.engine.schedule import EACH_LINE
from mrdojo.job.files import UNPACKERS, file_chunks, line_starts


def end_to_end(files: Iterable[tuple[str, Piece]], first_docno: int = 0) -> list[Split]:
    """One split for each file, numbered as if the files were joined."""
    splits, docno = [], first_docno
    for name, piece in files:
        splits.append(Split(piece, name, docno=docno))
        docno += piece.size
    return splits


def seekable(path: Path, spool: Spool) -> Piece:
    """A file's bytes. A packed file is unpacked first, since its size must be known."""
    if path.suffix.lower() in UNPACKERS:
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
        middles = (piece.size * part // count for part in range(1, count))
        bounds = sorted({0, piece.size, *(_end_of_line(split, middle) for middle in middles)})
    else:
        bounds = list(line_starts(piece.data, 0))
        if count != EACH_LINE:
            lines = len(bounds) - 1
            bounds = sorted({bounds[lines * part // count] for part in range(count + 1)})
    return [_part(split, start, end) for start, end in pairwise(bounds)]


def head(split: Split, size: int) -> Split:
    """Its first lines, as many as it takes to fill `size` bytes."""
    if size >= split.piece.size:
        return split
    return _part(split, 0, _end_of_line(split, size))


def _end_of_line(split: Split, position: int) -> int:
    chunk = next(chunks_of(_part(split, position, split.piece.size).piece, split.name))
    return position + len(chunk.splitlines(keepends=True)[0])


def _part(split: Split, start: int, end: int) -> Split:
    piece = split.piece
    if piece.path:
        piece = replace(piece, start=piece.start + start, length=end - start)
    else:
        piece = Piece(piece.data[start:end])
    return Split(piece, split.name, split.position + start, split.docno + start)
