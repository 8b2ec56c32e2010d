"""How records are laid out in the shuffle: filed under their encoded keys, and decoded again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from json.encoder import encode_basestring_ascii
from operator import lt
from typing import Any

from mrdojo.engine.messages import KeyRules, Step
from mrdojo.engine.shuffle import codec, keyfields
from mrdojo.engine.shuffle.blocks import SLICE, Batch, sorted_batch
from mrdojo.engine.shuffle.codec import Output, Printed, Reader
from mrdojo.engine.shuffle.quickjson import any_json, from_json, writer_of

SPILL_BYTES = 96 << 20
# What Python spends on a key or a value, beyond its text.
KEY_OVERHEAD, VALUE_OVERHEAD = 200, 60

KeyValues = tuple[Any, list[Any]]  # a decoded key with some of its values
Chunks = Iterable[list[str]]  # of lines

_SORT_VALUES = KeyRules(key_fields=2, partition_options="-k1,1")
_SMALL_NUMBERS = [b"%d\n" % number for number in range(1024)]


class LineGrouping:
    """For any protocol and key rules. A value is a whole line behind a mark, so never empty."""

    MARK = "="

    def __init__(self, rules: KeyRules, has_commands: bool = False) -> None:
        # Hadoop adds a separator to a line that has no value. A step that is all Python keeps its
        # lines as under `python job.py`, unless it asks for one separator to become another.
        self.rules, self.has_commands = rules, has_commands

    def spills(self, output: Output | Printed) -> Iterator[Batch]:
        """A mapper's records by key, sorted, a memory's worth at a time."""
        return self.line_spills(output.lines())

    def line_spills(self, chunks: Chunks) -> Iterator[Batch]:
        groups: dict[str, list[str]] = defaultdict(list)
        singles, size = Batch([], []), 0

        def spill() -> Batch:
            return sorted_batch(self._emptied(groups) if groups else singles, self.rules)

        for lines in chunks:
            filed = self._filed(lines, self.rules.separator, self.rules.key_fields)
            if self.rules.comparator_options:
                # Different keys may tie, so each record must keep its place.
                singles += self._marked(filed)
            else:
                for key, value in zip(filed.keys, filed.payloads, strict=True):
                    groups[key].append(value)
            size += sum(map(len, lines)) + VALUE_OVERHEAD * len(lines)
            if size + KEY_OVERHEAD * (len(groups) + len(singles.keys)) > SPILL_BYTES:
                yield spill()
                singles, size = Batch([], []), 0
        yield spill()

    def combined(self, chunks: Chunks) -> Batch:
        """A combiner's records, which Hadoop does not sort again.

        A merge takes a record that is out of order straight after the one before it. So such a
        record is filed under that one's key, and the batch itself stays sorted.
        """
        rules, filed = self.rules, Batch([], [])
        for lines in chunks:
            filed += self._filed(lines, rules.output_separator, rules.output_key_fields)
        ranks = keyfields.ranks(filed.keys, rules)
        if all(map(lt, ranks, ranks[1:])):
            return self._marked(filed)
        groups: dict[str, list[str]] = defaultdict(list)
        highest = 0
        for index, (key, value) in enumerate(zip(filed.keys, filed.payloads, strict=True)):
            if ranks[index] > ranks[highest]:
                highest = index
            home = filed.keys[highest]
            groups[home].append(value if key == home else self._with_own_key(key, value))
        return self._emptied(groups)

    def lines(self, batch: Batch) -> list[str]:
        return self.text(batch).split("\n")[:-1]

    def text(self, batch: Batch) -> str:
        """The batch's records, each with its line end."""
        marked = "\n".join([*batch.payloads, ""])
        return marked.removeprefix(self.MARK).replace(f"\n{self.MARK}", "\n")

    def for_a_file(self, lines: list[str], separator: str, key_fields: int) -> list[str]:
        """A step's last lines, as Hadoop writes them to its output files."""
        if separator == self.rules.file_separator and not self.has_commands:
            return lines
        keys = keyfields.keys_of(lines, separator, key_fields)
        return keyfields.rejoined(lines, keys, separator, self.rules.file_separator)

    def runs(self, batch: Batch, read: Reader) -> Iterable[KeyValues]:
        return ((key, [value]) for key, value in codec.decoded(self.lines(batch), read))

    def _filed(self, lines: list[str], separator: str, key_fields: int) -> Batch:
        """Each line's key, and the line as a reducer will read it."""
        keys = keyfields.keys_of(lines, separator, key_fields)
        if separator != self.rules.reducer_separator or self.has_commands:
            lines = keyfields.rejoined(lines, keys, separator, self.rules.reducer_separator)
        return Batch(keys, lines)

    def _marked(self, filed: Batch) -> Batch:
        if not self.MARK:
            return filed
        return Batch(filed.keys, [self.MARK + value for value in filed.payloads])

    def _emptied(self, groups: dict[str, list[str]]) -> Batch:
        joined = map(f"\n{self.MARK}".join, groups.values())
        batch = self._marked(Batch(list(groups), list(joined)))
        groups.clear()
        return batch

    def _with_own_key(self, key: str, value: str) -> str:
        return value


class JsonGrouping(LineGrouping):
    """For standard JSON under key rules that `suit_json`. A value is its JSON text alone.

    JSON text has no tab, so a value with a tab is a whole line, filed under a key not its own.
    """

    MARK = ""

    def spills(self, output: Output | Printed) -> Iterator[Batch]:
        # The engine's hottest loop. So a key that is a string is encoded only once, in `_spill`,
        # and sizes are added up only after each slice of records. A key's values lie side by
        # side in a bytearray, which takes less memory than a list and is quicker to go through.
        assert isinstance(output, Output)  # A job with commands does not use this layout.
        pairs = iter(output.pairs)
        by_string, by_json = _empty_groups(), _empty_groups()
        room = SPILL_BYTES
        while True:
            text, keys_before = None, len(by_string) + len(by_json)
            for key, value in islice(pairs, SLICE):
                try:
                    if type(key) is str:
                        text, values = key, by_string[key]
                    else:
                        text = writer_of(type(key), any_json)(key)
                        values = by_string[json.loads(text)] if text[0] == '"' else by_json[text]
                    if type(value) is int and 0 <= value < 1024:
                        values += _SMALL_NUMBERS[value]
                        continue
                    line = writer_of(type(value), any_json)(value) + "\n"
                except Exception as error:
                    raise output.refusal(key, value, error)  # noqa: B904
                values += line.encode()
                room -= len(line) + VALUE_OVERHEAD
                if room < 0:
                    break
            if text is None:
                yield _spill(by_string, by_json)
                return
            new_keys = len(by_string) + len(by_json) - keys_before
            room -= 8 * SLICE + new_keys * (len(text) + KEY_OVERHEAD)
            if room < 0:
                yield _spill(by_string, by_json)
                by_string, by_json, room = _empty_groups(), _empty_groups(), SPILL_BYTES

    def text(self, batch: Batch) -> str:
        return "".join(
            f"{value}\n" if "\t" in value else f"{key}\t{value}\n"
            for key, payload in zip(batch.keys, batch.payloads, strict=True)
            for value in payload.split("\n")
        )

    def runs(self, batch: Batch, read: Reader) -> Iterable[KeyValues]:
        lists = "],[".join(batch.payloads).replace("\n", ",")
        if "\t" in lists:
            return super().runs(batch, read)
        return zip(from_json(f"[{','.join(batch.keys)}]"), from_json(f"[[{lists}]]"), strict=True)

    def _filed(self, lines: list[str], separator: str, key_fields: int) -> Batch:
        fields = "\t".join(lines).split("\t") if lines else []
        return Batch(fields[::2], fields[1::2])

    def _with_own_key(self, key: str, value: str) -> str:
        return f"{key}\t{value}"


def _empty_groups() -> dict[str, bytearray]:
    # A dict that has once had a key that is not a string keeps the hashes of its keys in its own
    # table. With very many keys, that makes a look-up about a sixth quicker.
    groups: dict[Any, bytearray] = defaultdict(bytearray)
    groups[None] = bytearray()
    del groups[None]
    return groups


def _spill(by_string: dict[str, bytearray], by_json: dict[str, bytearray]) -> Batch:
    """Empty the two dicts into one sorted batch."""
    keys = [*map(encode_basestring_ascii, by_string), *by_json]
    groups = zip(keys, chain(by_string.values(), by_json.values()), strict=True)
    # A line end sorts before every character of JSON text, so these sort as their keys do.
    entries = [f"{key}\n\t{values.decode()}" for key, values in groups]
    by_string.clear()
    by_json.clear()
    entries.sort()
    # Joined and split again, they lie in memory in their new order, and are quicker to go through.
    entries.append("")
    fields = "\t".join(entries).split("\n\t")
    return Batch(fields[:-1:2], fields[1::2])


def suit_json(rules: KeyRules, has_combiner: bool) -> bool:
    """Whether JSON records under these rules can be filed under their keys alone."""
    if rules == _SORT_VALUES:
        return not has_combiner  # Hadoop sorts a combiner's output by other rules.
    return replace(rules, partition_options="", field_separator="\t") == KeyRules()


def grouping_for(step: Step, without_hadoop: bool = False) -> LineGrouping:
    """Only Hadoop changes the lines that a command prints."""
    if step.json_shuffle:
        return JsonGrouping(step.keys)
    return LineGrouping(step.keys, bool(step.commands) and not without_hadoop)
