"""The shuffle's data: sorted runs cut into blocks, and their merge in bounded memory.

A key's encoded values are joined by newlines into one payload. No value is empty, so a blank
line can separate payloads.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, compress, pairwise
from operator import ne
from typing import Any
from zlib import crc32

from mrdojo.engine.messages import Block, KeyRules, Piece, Step
from mrdojo.engine.shuffle import keyfields

MERGE_BYTES = 2 << 20

Groups = dict[str, list[str]]


@dataclass
class Batch:
    """Sorted, distinct keys. With `stream`, one key whose payloads are read as they are needed."""

    keys: list[str]
    payloads: list[str]
    stream: Iterator[str] | None = None


def sorted_batch(groups: Groups, rules: KeyRules) -> Batch:
    # Joined in the order in which they lie in memory, which is much quicker than in key order.
    return _sorted(list(groups), list(map("\n".join, groups.values())), keyfields.sort_key(rules))


def _sorted(keys: list[str], payloads: list[str], sort_key: Callable[[str], Any] | None) -> Batch:
    ranks = list(map(sort_key, keys)) if sort_key else keys
    order = sorted(range(len(keys)), key=ranks.__getitem__)
    return Batch(list(map(keys.__getitem__, order)), list(map(payloads.__getitem__, order)))


def _without_repeats(batch: Batch) -> Batch:
    """Join the payloads of equal neighbours."""
    keys, payloads = batch.keys, batch.payloads
    is_first = [True, *map(ne, keys[1:], keys)]
    starts = [*compress(range(len(keys)), is_first), len(keys)]
    joined = [
        payloads[start] if end - start == 1 else "\n".join(payloads[start:end])
        for start, end in pairwise(starts)
    ]
    return Batch(list(compress(keys, is_first)), joined)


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
    for start in range(0, len(batch.keys), per_block):
        keys = batch.keys[start : start + per_block]
        text = "\n".join([*keys, "\n\n".join(batch.payloads[start : start + per_block])])
        yield Block(store(text.encode("latin-1")), partition, keys[0], len(keys))


def from_block(block: Block) -> Batch:
    """Raises ValueError for a block that `to_blocks` could not have made."""
    keys = block.piece.read().decode("latin-1").split("\n", block.key_count)
    payloads = keys.pop().split("\n\n")
    if not len(keys) == len(payloads) == block.key_count or keys[0] != block.first_key:
        raise ValueError("a damaged block")
    return Batch(keys, payloads)


def encoded_size(step: Step, records: int, key_bytes: int, value_bytes: int) -> int:
    """The size of records as the protocol wrote them. `value_bytes` includes a newline for each."""
    # A JSON value lacks its key and tab. Any other is the whole line behind a mark.
    return value_bytes + key_bytes + records if step.json_shuffle else value_bytes - records


def group_size(step: Step, key: str, payload: str) -> int:
    """The encoded size of one key's records."""
    records = payload.count("\n") + 1
    return encoded_size(step, records, records * len(key), len(payload) + 1)


class Merge:
    """One reducer's blocks as batches in key order. A key's values keep the blocks' order."""

    def __init__(self, blocks: list[Block], rules: KeyRules) -> None:
        self.blocks = blocks
        self.sort_key = keyfields.sort_key(rules)
        self.waiting = deque(sorted(range(len(blocks)), key=self._first_rank))
        self.loaded: dict[int, Batch] = {}

    @property
    def progress(self) -> float:
        return 1 - len(self.waiting) / max(len(self.blocks), 1)

    def __iter__(self) -> Iterator[Batch]:
        while self.waiting or self.loaded:
            room = MERGE_BYTES
            while self.waiting and room > 0:
                number = self.waiting.popleft()
                self.loaded[number] = from_block(self.blocks[number])
                room -= self.blocks[number].piece.size
            yield self._complete_keys()
            if self.waiting:
                # The next key may be in any number of unread blocks, so it is streamed.
                key = self.blocks[self.waiting[0]].first_key
                stream = self._payloads_of(key)
                yield Batch([key], [], stream)
                deque(stream, maxlen=0)

    def _first_rank(self, number: int) -> Any:
        key = self.blocks[number].first_key
        return self.sort_key(key) if self.sort_key else key

    def _complete_keys(self) -> Batch:
        """Take the loaded keys that come before every unread block."""
        bound = self._first_rank(self.waiting[0]) if self.waiting else None
        parts = []
        for number in sorted(self.loaded):
            keys = self.loaded[number].keys
            count = len(keys) if bound is None else bisect_left(keys, bound, key=self.sort_key)
            parts.append(self._take(number, count))
        if len(parts) == 1:
            return parts[0]
        # The sort is stable, and merges runs that are already sorted.
        keys = list(chain.from_iterable(part.keys for part in parts))
        payloads = list(chain.from_iterable(part.payloads for part in parts))
        return _without_repeats(_sorted(keys, payloads, self.sort_key))

    def _payloads_of(self, key: str) -> Iterator[str]:
        holders = [number for number, batch in self.loaded.items() if batch.keys[0] == key]
        while self.waiting and self.blocks[self.waiting[0]].first_key == key:
            holders.append(self.waiting.popleft())
        for number in sorted(holders):
            if number not in self.loaded:
                self.loaded[number] = from_block(self.blocks[number])
            yield self._take(number, 1).payloads[0]

    def _take(self, number: int, count: int) -> Batch:
        batch = self.loaded.pop(number)
        if count >= len(batch.keys):
            return batch
        self.loaded[number] = Batch(batch.keys[count:], batch.payloads[count:])
        return Batch(batch.keys[:count], batch.payloads[:count])
