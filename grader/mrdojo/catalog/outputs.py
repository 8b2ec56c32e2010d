"""What a challenge's output looks like, and how its records are written as lines."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from mrdojo.engine.shuffle.quickjson import any_json, from_json, writer_of

Record = tuple[Any, Any]
# What a model returns: a dict if each key has one record, or else a list of pairs or of lines.
Output = Mapping[Any, Any] | list[Any]

TOLERANCE = 1e-9
MAX_NESTING = 30


class OutputRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[output]` table of challenge.toml."""

    format: Literal["json", "text"] = "json"
    in_order: bool = False
    tolerance: Annotated[float, msgspec.Meta(ge=0, lt=1)] = TOLERANCE

    def records_in(self, output: Output) -> list[Record]:
        items = list(output.items() if isinstance(output, Mapping) else output)
        if self.format == "json":
            return items if isinstance(output, Mapping) else [(key, value) for key, value in items]
        lines = (item if isinstance(item, str) else "\t".join(map(str, item)) for item in items)
        return [self.read(line) for line in lines]

    def write(self, key: Any, value: Any) -> str:
        if self.format == "text":
            return f"{key}\t{value}".rstrip()
        return f"{_as_json(key)}\t{_as_json(value)}"

    def read(self, line: str) -> Record:
        """Raises ValueError if the line is not a record."""
        if self.format == "text":
            # As in Hadoop Streaming, the key is whatever comes before the first tab.
            key, _, value = line.rstrip().partition("\t")
            return key, value
        try:
            key, value = map(from_json, line.split("\t"))
        except RecursionError:
            raise ValueError("nested too deeply") from None
        if line.count("[") + line.count("{") >= MAX_NESTING and _is_too_deep([key, value]):
            raise ValueError("nested too deeply")
        return key, value

    def shaped(self, records: list[Record], like: Output) -> Output:
        """Records in the form that a model gives them, and in the order in which they came."""
        if self.format == "text":
            return [self.write(key, value) for key, value in records]
        if not isinstance(like, Mapping):
            return records
        by_key: dict[Any, Any] = {}
        for key, value in records:
            by_key.setdefault(hashable(key), value)
        return by_key


def hashable(key: Any) -> Any:
    """A list key as a tuple, which is how a model writes one."""
    if isinstance(key, list):
        return tuple(map(hashable, key))
    return tuple(sorted(map(str, key.items()))) if isinstance(key, dict) else key


def _as_json(value: Any) -> str:
    return writer_of(type(value), any_json)(value)


def _is_too_deep(level: list[Any]) -> bool:
    for _ in range(MAX_NESTING):
        inner: list[Any] = []
        for item in level:
            if isinstance(item, list | dict):
                inner += item.values() if isinstance(item, dict) else item
        if not inner:
            return False
        level = inner
    return True
