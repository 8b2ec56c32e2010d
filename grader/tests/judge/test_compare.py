"""Outputs are compared as their challenge declares."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo.catalog.outputs import OutputRules
from mrdojo.judge.compare import Answer, compare

IN_ORDER, TEXT = OutputRules(in_order=True), OutputRules(format="text")
BY_KEY = Answer({"a": 2, "b": [0.5]})


@pytest.mark.parametrize(
    "answer, output, matches",
    [
        (BY_KEY, '"b"\t[0.5000000001]\r\n"\\u0061"\t2\n', True),
        (BY_KEY, '"a"\t2\n"b"\t[0.50001]\n', False),
        (BY_KEY, '"a"\t2.0\n"b"\t[0.5]\n', False),
        (BY_KEY, '"a"\t2\n"b"\t[NaN]\n', False),
        (BY_KEY, '"a"\t2\n"a"\t2\n"b"\t[0.5]\n', False),
        (BY_KEY, '"a"\t2\n"b"\t[0.5]\n["a"]\t1\n', False),
        (BY_KEY, '"a"\t2\n"b"\t' + "[" * 99_999, False),
        (BY_KEY, '"a"\t2\n', False),
        (Answer({1: 5}), "true\t5\n", False),
        (Answer({1: 5}), "1.0\t5\n", False),
        (Answer({("a", 1): 5}), '["a",1]\t5\n', True),
        (Answer({"sum": 1e12 + 0.25}), '"sum"\t1000000000000.2501\n', True),
        (Answer([("a", 1), ("a", 1), ("a", 2)]), '"a"\t2\n"a"\t1\n"a"\t1\n', True),
        (Answer([("a", 1), ("a", 1), ("a", 2)]), '"a"\t2\n"a"\t2\n"a"\t1\n', False),
        (Answer({"b": 2, "a": 1}, IN_ORDER), '"b"\t2\n"\\u0061"\t1\n', True),
        (Answer({"b": 2, "a": 1}, IN_ORDER), '"a"\t1\n"b"\t2\n', False),
        (Answer(["7\t1,2", "8"], TEXT), "8\t\n7\t1,2\r\n", True),
        (Answer(["7\t1,2", "8"], TEXT), "8\n7\t2,1\n", False),
        (Answer(["mean,0.30000000000000004"], TEXT), "mean,0.3\n", True),
        (Answer(["mean,3.10"], TEXT), "mean,3.1\n", False),
    ],
    ids=lambda value: "",
)
def test_outputs(answer, output, matches):
    assert compare(answer, output.encode()).matches == matches


def test_the_jobs_records_keep_the_jobs_order():
    assert list(compare(BY_KEY, b'"b"\t[0.5]\n"a"\t2\n').actual) == ["b", "a"]


keys = st.sampled_from(["a", "b", 1, None, ("a", 2)])
values = st.one_of(st.integers(0, 3), st.floats(-1e6, 1e6), st.lists(st.floats(0, 9), max_size=2))


@settings(max_examples=200, derandomize=True, database=None)
@given(st.lists(st.tuples(keys, values), max_size=60), st.randoms(use_true_random=False))
def test_order_and_rounding_never_matter_and_a_lost_record_always_does(records, rng):
    answer = Answer(records)
    rounded = [(k, v * (1 + 1e-13) if isinstance(v, float) else v) for k, v in records]
    lines = [answer.rules.write(*record).encode() for record in rounded]
    rng.shuffle(lines)
    assert compare(answer, b"\n".join(lines)).matches
    if lines:
        assert len(compare(answer, b"\n".join(lines[1:])).missing) == 1
