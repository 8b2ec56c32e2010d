"""Messages over a pipe. They are typed MessagePack, so that reading one runs no code."""

from io import BufferedIOBase

import msgspec

from mrdojo.engine.messages import Outcome, Request

HEADER_BYTES = 8
OUT_OF_MEMORY = 87  # the exit status of a worker that had no room left to reply


class TooLarge(Exception):
    pass


_ENCODER = msgspec.msgpack.Encoder()
REQUESTS = msgspec.msgpack.Decoder(Request)
OUTCOMES = msgspec.msgpack.Decoder(Outcome)


def send(stream: BufferedIOBase, message: Request | Outcome) -> None:
    data = _ENCODER.encode(message)
    stream.write(len(data).to_bytes(HEADER_BYTES) + data)
    stream.flush()


def receive(stream: BufferedIOBase, limit: int | None = None) -> bytes:
    """The next message, still encoded. Raises EOFError once the other side has gone."""
    header = stream.read(HEADER_BYTES)
    size = int.from_bytes(header)
    if limit is not None and size > limit:
        raise TooLarge
    data = stream.read(size)
    if len(header) < HEADER_BYTES or len(data) < size:
        raise EOFError
    return data
