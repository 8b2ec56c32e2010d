"""What json.dumps and json.loads give, sooner for the small things that most records are made of.

json.dumps takes a microsecond to get ready, which is longer than a mapper takes to yield a record.
To encode a value, call `writer_of(type(value), any_json)(value)`. That is spelt out wherever it is
needed, because one more call for each record would show in a job's time.
"""

import json
from collections.abc import Callable, Sequence
from json.encoder import encode_basestring_ascii
from math import isfinite
from typing import Any

_quick_decode: Callable[[str], Any]
try:
    from msgspec.json import decode as _quick_decode
except ImportError:  # as on Spark's workers
    _quick_decode = json.loads

# The compiled encoder that json.dumps makes anew for each value, with the same settings.
_pieces_of = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None, json.JSONEncoder().default, encode_basestring_ascii, None, ": ", ", ", False, False, True
)


def from_json(text: str) -> Any:
    """What json.loads gives. msgspec is quicker, but refuses such things as NaN."""
    try:
        return _quick_decode(text)
    except Exception:  # If the text is not JSON at all, json.loads says so in its own way.
        return json.loads(text)


def any_json(value: Any) -> str:
    return "".join(_pieces_of(value, 0))


def _list_json(items: Sequence[Any]) -> str:
    if len(items) != 2:
        return "".join(_pieces_of(items, 0))
    # Pairs are so common that they are worth writing out.
    first, second = items
    if type(first) is str and type(second) is str:
        return f"[{encode_basestring_ascii(first)}, {encode_basestring_ascii(second)}]"
    if type(first) is int and type(second) is int:
        return f"[{first}, {second}]"
    first_text = writer_of(type(first), any_json)(first)
    second_text = writer_of(type(second), any_json)(second)
    return f"[{first_text}, {second_text}]"


def _float_json(number: float) -> str:
    return repr(number) if isfinite(number) else any_json(number)


# By exact type. A subclass may behave in its own way, so it is left to `any_json`.
_WRITERS: dict[type, Callable[[Any], str]] = {
    str: encode_basestring_ascii,
    int: repr,
    float: _float_json,
    bool: lambda truth: "true" if truth else "false",
    type(None): lambda _: "null",
    list: _list_json,
    tuple: _list_json,
}
writer_of = _WRITERS.get
