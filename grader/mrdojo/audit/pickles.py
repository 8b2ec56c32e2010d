"""Output as text. Equal values need not have equal pickles, so a pickle is spelt out."""

import io
import pickle
from typing import Any

# mrjob's pickle protocols write each byte that is not printable as an escape.
_START = b"\\x80"


def spelt_out(line: bytes) -> str:
    if _START not in line:
        return line.decode(errors="backslashreplace")
    return "\t".join(map(_field, line.split(b"\t")))


def _field(field: bytes) -> str:
    try:
        data = field.decode("unicode_escape").encode("latin-1")
        return repr(_Reader(io.BytesIO(data)).load())
    except Exception:  # Bytes that are not a pickle can raise nearly anything.
        return field.decode(errors="backslashreplace")


class _StandIn(dict[Any, Any]):
    """Takes the place of an object of any class, and shows what it was made from as a dict."""

    def __new__(cls, *parts: Any) -> "_StandIn":
        made = super().__new__(cls)
        for number, part in enumerate(parts):
            made.update(part if type(part) is dict else {f"part {number}": part})
        return made

    def __init__(self, *parts: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self["state"] = state

    def extend(self, items: list[Any]) -> None:
        self.setdefault("items", []).extend(items)

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)


class _Reader(pickle.Unpickler):
    """Imports nothing and calls nothing: the job's classes exist only in its tasks."""

    def find_class(self, module: str, name: str) -> Any:
        return set if name in ("set", "frozenset") else _StandIn
