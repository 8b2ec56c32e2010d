"""Turns the bytes of a file into text, however an editor, Excel or PowerShell saved it.

UTF-8 and UTF-16 can be told from the bytes. An older encoding cannot: the same byte is ñ in Spain
and ń in Poland. If chardet suspects one other than Windows-1252 and is unsure, the file is refused.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mrdojo.job.errors import InputError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
WESTERN = "cp1252"
# Those of other parts of the world. With more, a Western accent is often taken for one of them.
OTHERS = (
    *("cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1254", "cp1257"),
    *("cp850", "mac-roman", "cp932", "cp949", "gb18030"),
)
SURE = 0.25  # chardet's confidence
_WORD = re.compile(rb"[\x40-\xff]+")


class UnsureEncoding(InputError):
    """A file that is text, but could be read in more than one way."""


class Decoded(NamedTuple):
    text: str  # without a byte order mark, and with the file's own line ends
    encoding: str  # `text.encode(encoding)` saves it as it was saved before


def decode(data: bytes, name: object) -> Decoded:
    """The text of a whole file. `name` is what an error message calls the file."""
    encoding = _encoding_of(data, name)
    text = _decode_block(codecs.getincrementaldecoder(encoding)(), data, name, final=True)
    return Decoded(text, "utf-8" if encoding == "ascii" else encoding)


def decode_blocks(blocks: Iterable[bytes], name: object) -> Iterator[str]:
    """The text of a file that may be too large to hold, a block at a time."""
    encoding = "ascii"
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in blocks:
        if encoding == "ascii":  # The first accent may be still to come.
            encoding = _encoding_of(block, name)
            decoder = codecs.getincrementaldecoder(encoding)()
        yield _decode_block(decoder, block, name, final=False)
    yield _decode_block(decoder, b"", name, final=True)


def decode_blocks_as(encoding: str, blocks: Iterable[bytes], name: object) -> Iterator[str]:
    """As `decode_blocks`, for a file whose encoding the user has named."""
    try:
        "a".encode(encoding)  # This also fails for a codec that is not for text, such as zip.
        yield from codecs.iterdecode(blocks, encoding)
    except LookupError:
        raise InputError(f"{encoding}: no such encoding. An example of one is cp1252.") from None
    except UnicodeError:
        raise InputError(f"{name}: this file was not saved as {encoding}.") from None


def load_decoder() -> None:
    """Do now the slow part of this process's first decoding, so that no task has to."""
    for encoding in (*UNICODE[1:], WESTERN):
        decode("un café noir\n".encode(encoding), "a sample")
    decode("мир\nहिन्दी\nowl\n".encode(), "a sample")


@lru_cache(maxsize=1)  # Task after task reads the same side file.
def _encoding_of(data: bytes, name: object) -> str:
    # Imported here, because it takes time and memory that most jobs never need.
    import chardet

    # The plain words of a sheet would drown out its one Polish name. UTF-16 has no plain bytes.
    is_whole = data.isascii() or b"\0" in data or data.startswith((b"\xef\xbb", b"\xff", b"\xfe"))
    words = [] if is_whole else [word for word in _WORD.findall(data) if not word.isascii()]
    sample = data if is_whole else b" %b " % b" ".join(dict.fromkeys(words))
    choices = (*UNICODE, WESTERN, *OTHERS)
    found = chardet.detect(
        sample, include_encodings=choices, max_bytes=len(sample) + 1, compat_names=False
    )
    # chardet names no encoding for text that is full of control characters.
    encoding: str = found["encoding"] or "utf-8"
    if encoding not in OTHERS or found["confidence"] >= SURE:
        return encoding
    for word in words or sample.split():
        theirs, western = word.decode(encoding, "replace"), word.decode(WESTERN, "replace")
        if theirs != western:
            raise UnsureEncoding(
                f"{name}: this file is not UTF-8, and its encoding cannot be told for sure. It may "
                f"say {theirs[:40]!r} ({encoding}) or {western[:40]!r} ({WESTERN}). Save it as "
                "UTF-8, or make a copy with: mrdojo convert --encoding NAME OLD NEW"
            )
    return WESTERN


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
