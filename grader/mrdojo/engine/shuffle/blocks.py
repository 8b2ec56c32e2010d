"""The shuffle's data: sorted runs cut into blocks, and their merge in bounded memory.

A key's encoded values are joined by newlines into one payload. No value is empty, so a blank
line can separate payloads.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, compress, pairwise
from operator import mul, ne
from typing import Any
from zlib import crc32

from mrdojo.engine.messages import Block, KeyRules, Piece, Step
from mrdojo.engine.shuffle import keyfields

MERGE_BYTES = 2 << 20


@dataclass
class Batch:
    """Keys with their payloads. With `stream`, one key whose payloads are read when needed."""

    keys: list[str]
    payloads: list[str]
    stream: Iterator[str] | None = None

    def parts(self) -> Iterable["Batch"]:
        """The same records, in batches that are in memory."""
        return (Batch(self.keys, [payload]) for payload in self.stream) if self.stream else [self]


def _ranks(keys: list[str], rules: KeyRules) -> list[Any]:
    sort_key = keyfields.sort_key(rules)
    return list(map(sort_key, keys)) if sort_key else keys


def sorted_batch(batch: Batch, rules: KeyRules) -> Batch:
    """Keys that tie stay in their order of arrival."""
    order = sorted(range(len(batch.keys)), key=_ranks(batch.keys, rules).__getitem__)
    return Batch([batch.keys[i] for i in order], [batch.payloads[i] for i in order])


def merged(batches: list[Batch], rules: KeyRules) -> Batch:
    """Sorted batches as one, in which keys that tie are joined under the first of them."""
    if len(batches) == 1 and not rules.comparator_options:
        return batches[0]
    keys = list(chain.from_iterable(batch.keys for batch in batches))
    payloads = list(chain.from_iterable(batch.payloads for batch in batches))
    whole = sorted_batch(Batch(keys, payloads), rules)
    ranks = _ranks(whole.keys, rules)
    is_first = [True, *map(ne, ranks[1:], ranks)]
    starts = [*compress(range(len(keys)), is_first), len(keys)]
    joined = ["\n".join(whole.payloads[start:end]) for start, end in pairwise(starts)]
    return Batch(list(compress(whole.keys, is_first)), joined)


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


def measured(step: Step, batch: Batch) -> tuple[int, int]:
    """How many records a batch holds, and their size as the protocol wrote them."""
    counts = [payload.count("\n") + 1 for payload in batch.payloads]
    size = sum(map(len, batch.payloads)) + len(counts)
    # A JSON value lacks its key and tab. Any other is the whole line behind a mark.
    if step.json_shuffle:
        return sum(counts), size + sum(map(mul, counts, map(len, batch.keys))) + sum(counts)
    return sum(counts), size - sum(counts)


def group_size(step: Step, key: str, payload: str) -> int:
    """The encoded size of one key's records."""
    records = payload.count("\n") + 1
    return len(payload) + 1 + records * (len(key) + 1 if step.json_shuffle else -1)


class Merge:
    """One reducer's blocks as batches in key order. A key's values keep the blocks' order."""

    def __init__(self, blocks: list[Block], rules: KeyRules) -> None:
        self.blocks, self.rules = blocks, rules
        self.rank = keyfields.sort_key(rules) or str
        self.first_ranks = [self.rank(block.first_key) for block in blocks]
        self.waiting = deque(sorted(range(len(blocks)), key=self.first_ranks.__getitem__))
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
                stream = self._payloads_of(self.rank(key))
                yield Batch([key], [], stream)
                deque(stream, maxlen=0)

    def _complete_keys(self) -> Batch:
        """Take the loaded keys that come before every unread block."""
        parts = []
        for number, batch in sorted(self.loaded.items()):
            count = len(batch.keys)
            if self.waiting:
                count = bisect_left(batch.keys, self.first_ranks[self.waiting[0]], key=self.rank)
            parts.append(self._take(number, count))
        return merged(parts, self.rules)

    def _payloads_of(self, rank: Any) -> Iterator[str]:
        holders = list(self.loaded)
        while self.waiting and self.first_ranks[self.waiting[0]] == rank:
            holders.append(self.waiting.popleft())
        for number in sorted(holders):
            if number not in self.loaded:
                self.loaded[number] = from_block(self.blocks[number])
            if count := bisect_right(self.loaded[number].keys, rank, key=self.rank):
                yield "\n".join(self._take(number, count).payloads)

    def _take(self, number: int, count: int) -> Batch:
        batch = self.loaded.pop(number)
        if count >= len(batch.keys):
            return batch
        self.loaded[number] = Batch(batch.keys[count:], batch.payloads[count:])
        return Batch(batch.keys[:count], batch.payloads[:count])
