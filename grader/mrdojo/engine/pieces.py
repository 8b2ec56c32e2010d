"""Reading and writing pieces, whether they are in memory or on disk."""

import io
from collections.abc import Iterator

from mrdojo.engine.messages import Piece
from mrdojo.job.files import line_chunks


def chunks_of(piece: Piece, name: str) -> Iterator[bytes]:
    """A piece's bytes in chunks of whole lines."""
    with open(piece.path, "rb") if piece.path else io.BytesIO(piece.data) as stream:
        stream.seek(piece.start)
        yield from line_chunks(stream, name, piece.size)


class Spool:
    """A task's output: a file that grows or, without a path, memory."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.size = 0

    def store(self, data: bytes) -> Piece:
        start, self.size = self.size, self.size + len(data)
        if not self.path:
            return Piece(data)
        with open(self.path, "ab") as file:
            file.write(data)
        return Piece(path=self.path, start=start, length=len(data))

    def store_all(self, chunks: Iterator[bytes]) -> Piece:
        start = self.size
        in_memory = b"".join([self.store(chunk).data for chunk in chunks])
        if self.path and self.size > start:
            return Piece(path=self.path, start=start, length=self.size - start)
        return Piece(in_memory)
