"""The shuffle's data: sorted runs cut into blocks, and their merge in bounded memory.

A key's encoded values are joined by newlines into one payload. No value is empty, so a blank
line can separate payloads.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, compress, repeat
from operator import mul, ne
from typing import Self
from zlib import crc32

from mrdojo.engine.messages import Block, KeyRules, Piece, Step
from mrdojo.engine.shuffle import keyfields

MERGE_BYTES = 2 << 20
# Records are handled in slices of this many, which stay in the processor's cache.
SLICE = 256


@dataclass
class Batch:
    """Keys, each with its payload."""

    keys: list[str]
    payloads: list[str]

    def __iadd__(self, more: "Batch") -> Self:
        self.keys += more.keys
        self.payloads += more.payloads
        return self

    def part(self, start: int, end: int | None = None) -> "Batch":
        return Batch(self.keys[start:end], self.payloads[start:end])

    def slices(self, keys: int = SLICE) -> Iterator["Batch"]:
        return (self.part(start, start + keys) for start in range(0, len(self.keys), keys))


def sorted_batch(batch: Batch, rules: KeyRules) -> Batch:
    """Keys that tie stay in their order of arrival."""
    order = sorted(range(len(batch.keys)), key=keyfields.ranks(batch.keys, rules).__getitem__)
    keys = list(map(batch.keys.__getitem__, order))
    payloads = list(map(batch.payloads.__getitem__, order))
    return Batch(keys, payloads)


def merged(batches: list[Batch], rules: KeyRules) -> Batch:
    """Sorted batches as one, in which keys that tie are joined under the first of them."""
    if len(batches) == 1 and not rules.comparator_options:
        return batches[0]
    whole = Batch([], [])
    for batch in batches:
        whole += batch
    whole = sorted_batch(whole, rules)
    ranks = keyfields.ranks(whole.keys, rules)
    is_first = [True, *map(ne, ranks[1:], ranks)]
    # A blank line goes before a key's first payload, and a newline before each of its others.
    gaps = ["\n\n" if first else "\n" for first in is_first]
    text = "".join(chain.from_iterable(zip(gaps, whole.payloads, strict=False)))
    return Batch(list(compress(whole.keys, is_first)), text.split("\n\n")[1:])


def partitioned(batch: Batch, reducers: int, rules: KeyRules) -> list[Batch]:
    """Each reducer's share of a batch."""
    if reducers == 1:
        return [batch]
    shares = [Batch([], []) for _ in range(reducers)]
    text_of = keyfields.partition_text(rules)
    hashes = map(crc32, map(str.encode, map(text_of, batch.keys) if text_of else batch.keys))
    for key, payload, hashed in zip(batch.keys, batch.payloads, hashes, strict=True):
        # A CRC's low bits follow the input's too closely: keys of one pattern would collide.
        share = shares[hashed % 1_000_003 % reducers]
        share.keys.append(key)
        share.payloads.append(payload)
    return shares


def to_blocks(
    batch: Batch, partition: int, block_bytes: int, store: Callable[[bytes], Piece]
) -> Iterator[Block]:
    size = sum(map(len, batch.keys)) + sum(map(len, batch.payloads))
    per_block = max(1, len(batch.keys) * block_bytes // max(size, 1))
    for part in batch.slices(per_block):
        text = "\n".join([*part.keys, "\n\n".join(part.payloads)])
        yield Block(store(text.encode("latin-1")), partition, part.keys[0], len(part.keys))


def from_block(block: Block) -> Batch:
    """Raises ValueError for a block that `to_blocks` could not have made."""
    keys = block.piece.read().decode("latin-1").split("\n", block.key_count)
    payloads = keys.pop().split("\n\n")
    if not len(keys) == len(payloads) == block.key_count or keys[0] != block.first_key:
        raise ValueError("a damaged block")
    return Batch(keys, payloads)


def measured(step: Step, batch: Batch) -> tuple[int, int]:
    """How many records a batch holds, and their size as the protocol wrote them."""
    newlines = list(map(str.count, batch.payloads, repeat("\n")))
    records = sum(newlines) + len(newlines)
    size = sum(map(len, batch.payloads)) + len(newlines)
    # A JSON value lacks its key and tab. Any other is the whole line behind a mark.
    if not step.json_shuffle:
        return records, size - records
    key_sizes = list(map(len, batch.keys))
    return records, size + records + sum(key_sizes) + sum(map(mul, newlines, key_sizes))


def group_size(step: Step, key: str, payload: str) -> int:
    """The encoded size of one key's records."""
    records = payload.count("\n") + 1
    return len(payload) + 1 + records * (len(key) + 1 if step.json_shuffle else -1)


def merge(
    blocks: list[Block], rules: KeyRules, progress: Callable[[float], None]
) -> Iterator[Batch]:
    """One reducer's blocks as sorted batches. A key may go on from one batch into the next."""
    rank = keyfields.sort_key(rules) or str
    # Records sort by their key's rank, and then by the number of their block.
    waiting = deque(sorted((rank(block.first_key), n) for n, block in enumerate(blocks)))
    loaded: dict[int, Batch] = {}
    while waiting:
        room = MERGE_BYTES
        while waiting and room > 0:
            _, number = waiting.popleft()
            loaded[number] = from_block(blocks[number])
            room -= blocks[number].piece.size
        ready = []  # the loaded records that come before every unread one
        for number in sorted(loaded):
            batch = loaded.pop(number)
            count = len(batch.keys)
            if waiting:
                next_rank, next_number = waiting[0]
                bisect = bisect_right if number < next_number else bisect_left
                count = bisect(batch.keys, next_rank, key=rank)
            ready.append(batch.part(0, count))
            if count < len(batch.keys):
                loaded[number] = batch.part(count)
        yield merged(ready, rules)
        if waiting:
            progress(1 - len(waiting) / len(blocks))
