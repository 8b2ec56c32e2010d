"""Chooses lines from an input that is too large to be run many times.

Lines that are picked at random seldom share a key, and miss what is rare. So a sample has three
parts. Stretches of neighbouring lines come from all over each file, the first from its very top.
Rare lines are those with a word, a pattern of punctuation or a width of number that few have. And
as a key is nearly always one of a line's fields, some lines bring along all the others that share
an uncommon field with them, from whichever file.
"""

import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import ceil
from operator import not_
from typing import NamedTuple, TypeVar

from mrdojo.audit.clock import Clock
from mrdojo.catalog.cases import Case, as_bytes, as_text
from mrdojo.engine import splitter
from mrdojo.engine.messages import Piece, Split
from mrdojo.job.files import line_starts

STRETCHES, LEAST_STRETCH_BYTES = 40, 500
LEAST_BYTES_FOR_A_FILE, FEW_FILES = 2000, 4
BLOCK_BYTES, MOST_BLOCKS = 1 << 18, 1000
# The input is read twice, each time for at most this share of the audit's time. Every eighth block
# comes first, so that a reading which is cut short has still seen some of every part.
SHARE_FOR_ONE_READING, STRIDE = 0.08, 8
NEW_IN_A_BLOCK, SEED_LINES = 20, 300
# A field that more lines have than this is common enough to meet itself in the stretches.
MOST_RELATIVES = 100

_SEPARATORS = b",;|=\"'[]{}()"
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_PUNCTUATION = string.punctuation.encode()
_ONLY_WORDS = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_TO_ZEROS = bytes.maketrans(string.digits.encode(), b"0" * 10)
_LETTERS, _DIGITS = string.ascii_letters.encode(), string.digits.encode()

T = TypeVar("T")


class Line(NamedTuple):
    name: str  # of its file
    position: int
    text: bytes


def line_count(case: Case) -> int:
    return sum(len(as_bytes(text).splitlines()) for text in case.files.values())


def fields_of(text: bytes) -> list[bytes]:
    return text.translate(_TO_SPACES).split()


def _words_of(text: bytes) -> set[bytes]:
    return set(filter(bytes.isalpha, text.translate(_ONLY_WORDS).split()))


def _punctuation_of(text: bytes) -> set[bytes]:
    return set(text.translate(None, _LETTERS + _DIGITS).splitlines())


def _number_widths_of(text: bytes) -> set[bytes]:
    return set(text.translate(_TO_ZEROS, _LETTERS).replace(b",", b" ").split())


Features = Callable[[bytes], set[bytes]]
_FEATURES: list[Features] = [_words_of, _punctuation_of, _number_widths_of]


@dataclass
class Sampler:
    files: dict[str, Piece]
    clock: Clock
    keeps_files_whole: bool = False

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.files.values())

    def stretches(self, size: int) -> Case:
        """About this many bytes of the input, or all of it. This is quick at any size."""
        return self._case(self._shares(size), [])

    def sample(self, size: int) -> Case:
        """Likewise, but with rare lines and with keys that meet."""
        if size >= self.size or self.keeps_files_whole:
            return self.stretches(size)
        chosen = _as_many_as_fit(([line] for line in self._rare_lines), size // 5)
        chosen += _as_many_as_fit(self._families, size // 3)
        return self._case(self._shares(size - sum(len(line.text) for line in chosen)), chosen)

    def _shares(self, size: int) -> dict[str, int]:
        """The bytes to take of each file. A small one, such as a join's other side, goes whole."""
        names = list(self.files)
        if size < self.size:
            names = _spread(names, max(FEW_FILES, size // LEAST_BYTES_FOR_A_FILE))
        shares: dict[str, int] = {}
        for name in sorted(names, key=lambda name: self.files[name].size):
            whole = self.files[name].size
            if self.keeps_files_whole and whole > size and any(shares.values()):
                break
            even_share = max(1, size // (len(names) - len(shares)))
            shares[name] = whole if self.keeps_files_whole else min(whole, even_share)
            size -= shares[name]
        return shares

    def _case(self, shares: dict[str, int], chosen: list[Line]) -> Case:
        parts: dict[str, dict[int, bytes]] = defaultdict(dict)  # by their places in each file
        for line in chosen:
            parts[line.name][line.position] = line.text
        files = {}
        for name, piece in self.files.items():
            if shares.get(name) == piece.size:
                files[name] = as_text(piece.read())
            elif name in shares or name in parts:
                for line in self._stretches_of(name, shares.get(name, 1)):
                    parts[name][line.position] = line.text
                files[name] = as_text(b"".join(text for _, text in sorted(parts[name].items())))
        return Case(files)

    def _stretches_of(self, name: str, size: int) -> Iterator[Line]:
        count = max(1, min(STRETCHES, size // LEAST_STRETCH_BYTES))
        for part in splitter.cut(Split(self.files[name], name), count):
            yield from _lines(splitter.head(part, size // count))

    def _blocks(self) -> Iterator[Split]:
        """Every block of the input or, if there is no time for that, some from all over it."""
        seconds = self.clock.seconds * SHARE_FOR_ONE_READING
        stop_at = self.clock.elapsed + seconds
        distance = max(BLOCK_BYTES, self.size // MOST_BLOCKS)
        blocks = []
        for name, piece in self.files.items():
            blocks += splitter.cut(Split(piece, name), max(1, ceil(piece.size / distance)))
        for block in (block for first in range(STRIDE) for block in blocks[first::STRIDE]):
            self.clock.tick()
            if self.clock.elapsed > stop_at:
                return
            yield replace(block, piece=Piece(splitter.head(block, 2 * BLOCK_BYTES).piece.read()))

    @cached_property
    def _rare_lines(self) -> list[Line]:
        """The lines that bring something new, each with the one before it, the rarest first."""
        counts: dict[Features, Counter[bytes]] = defaultdict(Counter)  # of the blocks with each
        found: list[tuple[Features, bytes, list[Line]]] = []
        for block in self._blocks():
            for features_of in _FEATURES:
                features = features_of(block.piece.data)
                new = features.difference(counts[features_of])
                # Where much is new, as in prose, nothing stands out.
                if len(new) <= NEW_IN_A_BLOCK or not counts[features_of]:
                    for feature, lines in _first_lines_with(new, features_of, block):
                        found.append((features_of, feature, lines))
                counts[features_of].update(features)
        found.sort(key=lambda each: counts[each[0]][each[1]])
        return [line for _, _, lines in found for line in lines]

    @cached_property
    def _families(self) -> list[list[Line]]:
        """For each uncommon field of some lines from all over the input, the lines that have it."""
        seeds = self._rare_lines[:SEED_LINES]
        for name in _spread(list(self.files), SEED_LINES):
            lines = self._stretches_of(name, STRETCHES * LEAST_STRETCH_BYTES)
            seeds += _spread(list(lines), ceil(SEED_LINES / len(self.files)))
        families: dict[bytes, list[Line]] = {f: [] for line in seeds for f in fields_of(line.text)}
        wanted = set(families)
        for block in self._blocks():
            fields = map(bytes.split, block.piece.data.translate(_TO_SPACES).splitlines())
            texts = block.piece.data.splitlines(keepends=True)
            places = zip(line_starts(block.piece.data, block.position), texts, strict=False)
            for position, text in compress(places, map(not_, map(wanted.isdisjoint, fields))):
                for field in wanted.intersection(fields_of(text)):
                    families[field].append(Line(block.name, position, text))
                    if len(families[field]) > MOST_RELATIVES:
                        wanted.remove(field)
        return [lines for field, lines in families.items() if field in wanted and len(lines) > 1]


def _lines(split: Split) -> Iterator[Line]:
    data = split.piece.read()
    texts = data.splitlines(keepends=True)
    for position, text in zip(line_starts(data, split.position), texts, strict=False):
        yield Line(split.name, position, text)


def _first_lines_with(
    features: set[bytes], features_of: Features, block: Split
) -> Iterator[tuple[bytes, list[Line]]]:
    lines = list(_lines(block)) if features else []
    for number, line in enumerate(lines):
        if own := features & features_of(line.text):
            yield min(own), lines[max(0, number - 1) : number + 1]
            features = features - own
            if not features:
                return


def _as_many_as_fit(groups: Iterable[list[Line]], size: int) -> list[Line]:
    taken = []
    for group in groups:
        group_size = sum(len(line.text) for line in group)
        if group_size <= size:
            taken += group
            size -= group_size
    return taken


def _spread(items: list[T], count: int) -> list[T]:
    """At most `count` of the items, at even distances."""
    if len(items) <= count:
        return items
    return [items[len(items) * number // count] for number in range(count)]
