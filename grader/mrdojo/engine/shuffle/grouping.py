"""How records are laid out in the shuffle: grouped by encoded key, and decoded again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from mrdojo.engine.messages import KeyRules, Step
from mrdojo.engine.shuffle import codec
from mrdojo.engine.shuffle.blocks import Batch, Groups
from mrdojo.engine.shuffle.codec import Pair, Reader, Writer

SPILL_BYTES = 96 << 20
# What Python spends on a key or a value, beyond its text.
KEY_OVERHEAD, VALUE_OVERHEAD = 200, 60
# Batches are decoded in slices, which stay in the processor's cache.
DECODE_KEYS = 512

KeyGroups = Iterator[tuple[Any, Iterator[Any]]]

_SMALL_NUMBERS = [str(number) for number in range(1024)]
_NOTHING = object()


class LineGrouping:
    """For any protocol and key rules. A value is a whole line behind a mark, so never empty."""

    def __init__(self, rules: KeyRules) -> None:
        self.rules = rules

    def buffers(self, pairs: Iterable[Pair], write: Writer) -> Iterator[Groups]:
        """The records by key, a memory's worth at a time."""
        return self.line_buffers(codec.encoded(pairs, write))

    def line_buffers(self, lines: Iterable[str]) -> Iterator[Groups]:
        groups: Groups = defaultdict(list)
        room = SPILL_BYTES
        for key, value in map(self._split, lines):
            values = groups[key]
            room -= len(value) + VALUE_OVERHEAD + (0 if values else len(key) + KEY_OVERHEAD)
            values.append(value)
            if room < 0:
                yield groups
                groups, room = defaultdict(list), SPILL_BYTES
        yield groups

    def _split(self, line: str) -> tuple[str, str]:
        rules = self.rules
        fields = line.split(rules.separator, rules.key_fields)
        if len(fields) <= rules.key_fields:
            return line, "=" + line
        key = rules.separator.join(fields[:-1])
        return key, f"={key}{rules.reducer_separator}{fields[-1]}"

    def lines(self, batch: Batch) -> list[str]:
        return "\n".join(batch.payloads)[1:].split("\n=") if batch.payloads else []

    def key_groups(self, batches: Iterable[Batch], read: Reader) -> KeyGroups:
        """Each key with a generator of its values, as mrjob hands them to a reducer."""
        whole = chain.from_iterable(map(_unstreamed, batches))
        pairs = chain.from_iterable(codec.decoded(self.lines(batch), read) for batch in whole)
        for key, same_key in groupby(pairs, itemgetter(0)):
            yield key, (value for _, value in same_key)


class JsonGrouping(LineGrouping):
    """For standard JSON under the default key rules. A value is its JSON text alone."""

    def buffers(self, pairs: Iterable[Pair], write: Writer) -> Iterator[Groups]:
        # The engine's hottest loop: hence the local names, and the sums left to each chunk's end.
        quote, chunks, join, small = codec.quote, codec.json_chunks, "".join, _SMALL_NUMBERS
        pairs = iter(pairs)
        groups: Groups = defaultdict(list)
        room, chunk = SPILL_BYTES, 256
        while True:
            key: Any = _NOTHING
            keys_before = len(groups)
            for key, value in islice(pairs, chunk):
                try:
                    text = quote(key) if type(key) is str else join(chunks(key, 0))
                    if type(value) is int and 0 <= value < 1024:
                        groups[text].append(small[value])
                        continue
                    value_text = str(value) if type(value) is int else join(chunks(value, 0))
                except Exception as error:
                    raise codec.json_refusal(key, value, error)  # noqa: B904
                groups[text].append(value_text)
                room -= len(value_text) + VALUE_OVERHEAD
                if room < 0:
                    break
            if key is _NOTHING:
                yield groups
                return
            room -= 8 * chunk + (len(groups) - keys_before) * (len(text) + KEY_OVERHEAD)
            if room < 0:
                yield groups
                groups, room = defaultdict(list), SPILL_BYTES

    def _split(self, line: str) -> tuple[str, str]:
        key, _, value = line.partition("\t")
        return key, value

    def lines(self, batch: Batch) -> list[str]:
        groups = zip(batch.keys, batch.payloads, strict=True)
        return [f"{key}\t{value}" for key, payload in groups for value in payload.split("\n")]

    def key_groups(self, batches: Iterable[Batch], read: Reader) -> KeyGroups:
        for batch in batches:
            if batch.stream:
                payloads = chain.from_iterable(map(_json_lists, zip(batch.stream)))
                yield json.loads(batch.keys[0]), (value for part in payloads for value in part)
                continue
            for start in range(0, len(batch.keys), DECODE_KEYS):
                keys = json.loads(f"[{','.join(batch.keys[start : start + DECODE_KEYS])}]")
                lists = _json_lists(batch.payloads[start : start + DECODE_KEYS])
                for key, values in zip(keys, lists, strict=True):
                    yield key, (value for value in values)
                    values.clear()  # As in mrjob, values kept for later turn out to be gone.


def _json_lists(payloads: Iterable[str]) -> list[list[Any]]:
    lists: list[list[Any]] = json.loads("[[" + "],[".join(payloads).replace("\n", ",") + "]]")
    return lists


def _unstreamed(batch: Batch) -> Iterable[Batch]:
    return (Batch(batch.keys, [payload]) for payload in batch.stream) if batch.stream else [batch]


def grouping_for(step: Step) -> LineGrouping:
    return JsonGrouping(step.keys) if step.json_shuffle else LineGrouping(step.keys)
