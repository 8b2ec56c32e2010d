"""How records are laid out in the shuffle: filed under their encoded keys, and decoded again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from mrdojo.engine.messages import KeyRules, Step
from mrdojo.engine.shuffle import codec, keyfields
from mrdojo.engine.shuffle.blocks import Batch
from mrdojo.engine.shuffle.codec import Pair, Reader, Writer

SPILL_BYTES = 96 << 20
# What Python spends on a key or a value, beyond its text.
KEY_OVERHEAD, VALUE_OVERHEAD = 200, 60
# Batches are decoded in slices, which stay in the processor's cache.
DECODE_KEYS = 512

KeyGroups = Iterator[tuple[Any, Iterator[Any]]]
Chunks = Iterable[list[str]]  # of lines

_SMALL_NUMBERS = [str(number) for number in range(1024)]
_NOTHING = object()


class LineGrouping:
    """For any protocol and key rules. A value is a whole line behind a mark, so never empty."""

    def __init__(self, rules: KeyRules) -> None:
        self.rules = rules

    def spills(self, pairs: Iterable[Pair], write: Writer) -> Iterator[Batch]:
        """A mapper's records by key, a memory's worth at a time. They are not sorted yet."""
        return self.line_spills(codec.encoded(pairs, write))

    def line_spills(self, chunks: Chunks) -> Iterator[Batch]:
        groups: dict[str, list[str]] = defaultdict(list)
        singles = Batch([], [])
        size = 0
        for lines in chunks:
            for key, value in self._filed(lines, self.rules.separator, self.rules.key_fields):
                if self.rules.comparator_options:
                    # Different keys may tie, and then each record keeps its place among them.
                    singles.keys.append(key)
                    singles.payloads.append(value)
                else:
                    groups[key].append(value)
            size += sum(map(len, lines)) + VALUE_OVERHEAD * len(lines)
            if size + KEY_OVERHEAD * (len(groups) + len(singles.keys)) > SPILL_BYTES:
                yield _emptied(groups) if groups else singles
                singles, size = Batch([], []), 0
        yield _emptied(groups) if groups else singles

    def combined(self, chunks: Chunks) -> Batch:
        """A combiner's records, which Hadoop does not sort again.

        A merge takes a record that is out of order straight after the one before it. So such a
        record is filed under that one's key, and the batch itself stays sorted.
        """
        rules = self.rules
        rank = keyfields.sort_key(rules) or str
        keys: list[str] = []
        groups: list[list[str]] = []
        for lines in chunks:
            for key, value in self._filed(lines, rules.output_separator, rules.output_key_fields):
                if keys and key == keys[-1]:
                    groups[-1].append(value)
                elif keys and rank(key) < rank(keys[-1]):
                    groups[-1].append(self._with_own_key(key, value))
                else:
                    keys.append(key)
                    groups.append([value])
        return Batch(keys, list(map("\n".join, groups)))

    def lines(self, batch: Batch) -> list[str]:
        return "\n".join(batch.payloads)[1:].split("\n=") if batch.payloads else []

    def key_groups(self, batches: Iterable[Batch], read: Reader) -> KeyGroups:
        """Each key with a generator of its values. As in mrjob, equal neighbours make a group."""
        parts = chain.from_iterable(batch.parts() for batch in batches)
        pairs = chain.from_iterable(codec.decoded(self.lines(part), read) for part in parts)
        for key, same_key in groupby(pairs, itemgetter(0)):
            yield key, (value for _, value in same_key)

    def _filed(self, lines: list[str], separator: str, key_fields: int) -> list[tuple[str, str]]:
        """Each line's key, and the line as a reducer will read it."""
        between = self.rules.reducer_separator
        if key_fields == 1 and separator == between:
            return [(line.partition(separator)[0], "=" + line) for line in lines]
        filed = []
        for line in lines:
            fields = line.split(separator, key_fields)
            key = separator.join(fields[:key_fields])
            filed.append((key, "=" + between.join([key, *fields[key_fields:]])))
        return filed

    def _with_own_key(self, key: str, value: str) -> str:
        return value


class JsonGrouping(LineGrouping):
    """For standard JSON under the default key rules. A value is its JSON text alone.

    JSON text has no tab, so a value with a tab is a whole line, filed under a key not its own.
    """

    def spills(self, pairs: Iterable[Pair], write: Writer) -> Iterator[Batch]:
        # The engine's hottest loop: hence the local names, and the sums left to each chunk's end.
        quote, chunks, join, small = codec.quote, codec.json_chunks, "".join, _SMALL_NUMBERS
        pairs = iter(pairs)
        groups: dict[str, list[str]] = defaultdict(list)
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
                yield _emptied(groups)
                return
            room -= 8 * chunk + (len(groups) - keys_before) * (len(text) + KEY_OVERHEAD)
            if room < 0:
                yield _emptied(groups)
                room = SPILL_BYTES

    def lines(self, batch: Batch) -> list[str]:
        return [
            value if "\t" in value else f"{key}\t{value}"
            for key, payload in zip(batch.keys, batch.payloads, strict=True)
            for value in payload.split("\n")
        ]

    def key_groups(self, batches: Iterable[Batch], read: Reader) -> KeyGroups:
        for batch in batches:
            if batch.stream:
                runs = chain.from_iterable(self.key_groups([part], read) for part in batch.parts())
                for key, same_key in groupby(runs, itemgetter(0)):
                    yield key, (value for _, values in same_key for value in values)
            elif "\t" in "".join(batch.payloads):
                yield from super().key_groups([batch], read)
            else:
                yield from _decoded_in_bulk(batch)

    def _filed(self, lines: list[str], separator: str, key_fields: int) -> list[tuple[str, str]]:
        fields = (line.partition("\t") for line in lines)
        return [(key, value) for key, _, value in fields]

    def _with_own_key(self, key: str, value: str) -> str:
        return f"{key}\t{value}"


def _decoded_in_bulk(batch: Batch) -> KeyGroups:
    for start in range(0, len(batch.keys), DECODE_KEYS):
        keys = ",".join(batch.keys[start : start + DECODE_KEYS])
        lists = "],[".join(batch.payloads[start : start + DECODE_KEYS]).replace("\n", ",")
        for key, values in zip(json.loads(f"[{keys}]"), json.loads(f"[[{lists}]]"), strict=True):
            yield key, (value for value in values)
            values.clear()  # As in mrjob, values kept for later turn out to be gone.


def _emptied(groups: dict[str, list[str]]) -> Batch:
    batch = Batch(list(groups), list(map("\n".join, groups.values())))
    groups.clear()
    return batch


def grouping_for(step: Step) -> LineGrouping:
    return JsonGrouping(step.keys) if step.json_shuffle else LineGrouping(step.keys)
