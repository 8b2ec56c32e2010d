"""Turns the bytes of a file into text, however an editor, Excel or PowerShell saved it.

UTF-8 and UTF-16 can be told from the bytes. An older encoding cannot: the same byte is ñ in Spain
and ń in Poland. chardet says how likely each one is, and a file is refused unless one stands out.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from mrdojo.job.errors import InputError


class Bar(NamedTuple):
    """What chardet's confidence in a reading must exceed."""

    confidence: float
    lead: float  # as a multiple of its confidence in any other reading


UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
WESTERN = "cp1252"
# The encodings in which Windows and Excel save text, with bars that were set on lists of names.
# chardet often takes a Western accent for something rarer, and seldom the other way round.
# It can be quite confident that the ò of Niccolò is Greek, or that a Chinese name is Korean.
BARS = {
    WESTERN: Bar(0, 1.1),
    **dict.fromkeys(("cp1250", "cp1254", "cp1257", "cp850", "mac-roman"), Bar(0.05, 4)),
    **dict.fromkeys(("cp1251", "cp1253", "cp1255", "cp1256"), Bar(0.15, 3)),
    **dict.fromkeys(("cp932", "cp949", "gb18030", "big5hkscs"), Bar(0.3, 3)),
}
# Whatever chardet says, fewer bytes than this cannot show an encoding other than the Western one.
LEAST_EVIDENCE = 3
# So many bytes of words with accents settle the encoding of the rest of a large file.
ENOUGH_EVIDENCE = 10_000
# The second byte of an East Asian character may be any of these.
_WORD = re.compile(rb"[\x40-\xff]+")


class UnsureEncoding(InputError):
    """A file that is text, but could be read in more than one way."""


class Decoded(NamedTuple):
    text: str  # without a byte order mark, and with the file's own line ends
    encoding: str  # `text.encode(encoding)` saves it as it was saved before


class Verdict(NamedTuple):
    encodings: list[str]  # one for each different reading, the likeliest first
    is_sure: bool


def decode(data: bytes, name: object) -> Decoded:
    """The text of a whole file. `name` is what an error message calls the file."""
    verdict = _judge(_evidence_in(data))
    if not verdict.is_sure:
        raise _unsure(name, data, 1, verdict.encodings)
    encoding = verdict.encodings[0]
    text = _decode_block(codecs.getincrementaldecoder(encoding)(), data, name, final=True)
    return Decoded(text, "utf-8" if encoding == "ascii" else encoding)


def decode_blocks(blocks: Iterable[bytes], name: object) -> Iterator[str]:
    """The text of a file that may be too large to hold, a block at a time."""
    encoding, evidence, line = "ascii", b"", 1
    decoder = codecs.getincrementaldecoder(encoding)()
    for block in blocks:
        # The first accent may be still to come, or the first that tells two encodings apart.
        is_open = encoding in BARS and len(evidence) < ENOUGH_EVIDENCE and not block.isascii()
        if encoding == "ascii" or is_open:
            evidence = (evidence if is_open else b"") + _evidence_in(block)
            verdict = _judge(evidence)
            if not verdict.is_sure:
                raise _unsure(name, block, line, verdict.encodings)
            if verdict.encodings[0] != encoding:
                encoding = verdict.encodings[0]
                decoder = codecs.getincrementaldecoder(encoding)()
        yield _decode_block(decoder, block, name, final=False)
        line += block.count(b"\n") or block.count(b"\r")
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
def _evidence_in(data: bytes) -> bytes:
    """What chardet is shown: the words with accents, which the plain ones would drown out."""
    marks = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
    if data.isascii() or b"\0" in data or data.startswith(marks):
        return data  # UTF-16 cannot be cut into words before it is decoded.
    words = dict.fromkeys(word for word in _WORD.findall(data) if not word.isascii())
    return b" %b " % b" ".join(words)


@lru_cache(maxsize=1)
def _judge(evidence: bytes) -> Verdict:
    # Imported here, because it takes time and memory that most jobs never need.
    import chardet

    guesses = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        include_encodings=(*UNICODE, *BARS),
        max_bytes=len(evidence) + 1,
        compat_names=False,
    )
    # chardet names no encoding for text that is full of control characters.
    best = guesses[0]["encoding"] or "utf-8"
    if best not in BARS or b"\0" in evidence:
        return Verdict([best], is_sure=True)  # If it is not text, decoding it will say so.

    # Encodings that give the same text are not rivals.
    readings: dict[str, tuple[str, float]] = {}
    western = evidence.decode(WESTERN, "replace")
    for guess in guesses:
        if guess["encoding"] in BARS:
            with suppress(UnicodeError):
                text = evidence.decode(guess["encoding"])
                encoding = WESTERN if text == western else guess["encoding"]
                readings.setdefault(text, (encoding, guess["confidence"]))
    if not readings:
        return Verdict([best], is_sure=True)
    (best, confidence), *rivals = readings.values()
    bar = BARS[best]
    needed = [bar.confidence, *(bar.lead * rival for _, rival in rivals)]
    is_enough = best == WESTERN or len(evidence.strip()) >= LEAST_EVIDENCE
    encodings = [encoding for encoding, _ in readings.values()]
    return Verdict(encodings, is_sure=is_enough and confidence > max(needed))


def _unsure(name: object, block: bytes, first_line: int, encodings: list[str]) -> UnsureEncoding:
    """An error that shows the first word on which the likeliest encodings disagree."""
    # The Western reading is the one that most users need, even if chardet thinks little of it.
    encodings = list(dict.fromkeys([*encodings[:2], WESTERN]))
    accented = [
        (number, word[:40])
        for number, line in enumerate(block.splitlines(), first_line)
        for word in _WORD.findall(line)
        if not word.isascii()
    ]
    disputed = (
        (number, word)
        for number, word in accented
        if len({word.decode(encoding, "replace") for encoding in encodings[:2]}) > 1
    )
    number, word = next(disputed, accented[0])
    readings = " or ".join(f"{word.decode(each, 'replace')!r} ({each})" for each in encodings)
    return UnsureEncoding(
        f"{name}: this file is not UTF-8, and its encoding cannot be told for sure. Line {number} "
        f"may say {readings}. Save it as UTF-8, or name its encoding and make a copy with: "
        "mrdojo convert --encoding NAME OLD NEW"
    )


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
