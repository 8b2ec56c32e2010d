"""What an audit takes for the same answer, and which lines it samples."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit_jobs import HEADER, sales, text
from mrdojo.audit.clock import Clock
from mrdojo.audit.matching import Leniency
from mrdojo.audit.sampling import Sampler
from mrdojo.engine.messages import Piece

CLOCK = Clock(10**6, lambda label, share: None)


def agree(one, other, any_order=False):
    leniency = Leniency(CLOCK, any_order)
    return leniency.compare(leniency.answer_of(one.encode()), other.encode()).matches


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a\t1\nb\t2\n", "b\t2\na\t1\n"),
        ("a\t0.30000000000000004", "a\t0.3"),
        ("a,12.34", "a,12.35"),
        ("a    -0.00", "a     0.00"),
        ("a $999.99", "a $1,000.00"),
        ("a\t1234567", "a\t1.23457e+06"),
        ("a 0", "a 1.42109e-14"),
        ('12.34\t"a"', '12.35\t"a"'),
        ('a\t{"x": 1, "y": 0.30000000000000004}', 'a\t{"y": 0.3, "x": 1}'),
        ("a\tCounter({'x': 1, 'y': 1})", "a\tCounter({'y': 1, 'x': 1})"),
        ("a,{'x', 'y'}", "a,{'y', 'x'}"),
    ],
)
def test_these_are_the_same_answer(one, other):
    assert agree(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a\t1\na\t1\n", "a\t1\n"),
        ("a\t1000000000000", "a\t1000000000001"),
        ("a\t12.30", "a\t12.40"),
        ("a\t10.0.0.1", "a\t10.0.0.2"),
        ('["x", "y"]\t1', '["y", "x"]\t1'),
        ('a\t[["x", 1], ["y", 2]]', 'a\t[["x", 2], ["y", 1]]'),
        ("a\t1\n", "a\t1\n\t\n"),
    ],
)
def test_these_differ_in_any_order(one, other):
    assert not agree(one, other, any_order=True)


@pytest.mark.parametrize("spell", [json.dumps, repr, ",".join, " ".join, "\t".join])
def test_a_list_in_another_order_is_only_that(spell):
    one, other = (f"key\t{spell(items)}" for items in (["x", "y", "z"], ["z", "x", "y"]))
    assert not agree(one, other)
    assert agree(one, other, any_order=True)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text("a1.e-,{}[]'\":\t ", max_size=12), max_size=4), st.booleans())
def test_any_text_can_be_compared(lines, any_order):
    assert not agree(text(lines), text([*reversed(lines), "one more"]), any_order)
    assert not agree(text(f"{line}x" for line in [*lines, ""]), text(lines), any_order)


def test_a_sample_keeps_headers_rare_lines_and_keys_that_meet():
    orders = sales(30_000)
    rare = ["o30001,c1,atlantis,1.00", "o30002,c1,west,-1.00", "o30003,c1,west,12345.00"]
    orders[20_011:20_011] = rare
    payments = ["order,paid", *(f"o{n},yes" for n in reversed(range(30_000)))]
    files = {"orders": orders, "payments": payments, "rates": ["north,2", "south,3"]}
    pieces = {name: Piece(text(lines).encode()) for name, lines in files.items()}
    case = Sampler(pieces, CLOCK).sample(30_000)

    assert case.size < 40_000
    kept = {name: content.splitlines() for name, content in case.files.items()}
    assert all(set(kept[name]) <= set(files[name]) for name in files)
    assert (kept["orders"][0], kept["payments"][0]) == (HEADER, "order,paid")
    assert kept["rates"] == files["rates"]
    assert set(rare) <= set(kept["orders"])
    ordered, paid = ({line.split(",")[0] for line in kept[name]} for name in ("orders", "payments"))
    assert len(ordered & paid) > 80  # By chance about 20 would meet.
