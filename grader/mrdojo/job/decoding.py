"""Turns the bytes of a file into text, however an editor, Excel or PowerShell saved it."""

import codecs
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mrdojo.job.errors import InputError

# With more to choose from, a short file with one accent could be taken for almost anything.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class Decoded(NamedTuple):
    text: str  # without a byte order mark, and with the file's own line ends
    encoding: str  # `text.encode(encoding)` saves it as it was saved before


def decode(data: bytes, name: object) -> Decoded:
    """The text of a whole file. `name` is what an error message calls the file."""
    encoding = encoding_of(data)
    text = _decode_block(codecs.getincrementaldecoder(encoding)(), data, name, final=True)
    return Decoded(text, "utf-8" if encoding == "ascii" else encoding)


def decode_blocks(blocks: Iterable[bytes], name: object) -> Iterator[str]:
    """The text of a file that may be too large to hold, a block at a time."""
    encoding = "ascii"
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in blocks:
        if encoding == "ascii":  # The first accent may be still to come.
            encoding = encoding_of(block)
            decoder = codecs.getincrementaldecoder(encoding)()
        yield _decode_block(decoder, block, name, final=False)
    yield _decode_block(decoder, b"", name, final=True)


def load_decoder() -> None:
    """Do now the slow part of this process's first decoding, so that no task has to."""
    for encoding in ("utf-8-sig", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
        decode("un café noir\n".encode(encoding), "a sample")
    decode("мир\nहिन्दी\nowl\n".encode(), "a sample")


@lru_cache(maxsize=1)  # Task after task reads the same side file.
def encoding_of(data: bytes) -> str:
    # Imported here, because it takes time and memory that most jobs never need.
    import chardet

    found = chardet.detect(
        data, include_encodings=ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    # chardet names no encoding for text that is full of control characters.
    return found["encoding"] or "utf-8"


def _decode_block(
    decoder: codecs.IncrementalDecoder, block: bytes, name: object, final: bool
) -> str:
    not_text = InputError(f"{name}: this is not a text file, or it is damaged. Save it as UTF-8.")
    try:
        text = decoder.decode(block, final)
    except UnicodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    return text
