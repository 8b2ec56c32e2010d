"""Splitting, spilling and merging, with their limits set low enough to be reached."""

import json
import tracemalloc
from collections import defaultdict
from itertools import chain
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mrjob.protocol import StandardJSONProtocol

from mrdojo.engine import splitter
from mrdojo.engine.messages import KeyRules, Piece, Split
from mrdojo.engine.shuffle import blocks, codec, groups
from mrdojo.engine.shuffle.sorted_values import with_sorted_values
from mrdojo.engine.task.readers import GroupReader

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner)
    ),
    max_leaves=5,
)
keys = st.sampled_from(["", "a", "a b", "é", "\t", '"', 7, None, ["a", 1]])
PROTOCOL = StandardJSONProtocol()


def json_output(pairs):
    return codec.Output(pairs, PROTOCOL.write)


@pytest.mark.slow
@quick
@given(st.lists(st.tuples(values, values), max_size=5))
@example([(float("nan"), "\ud800"), (10**30, [-0.0, float("inf")]), ((True, 1), {1: (2, False)})])
@example([(-(2**63) - 1, [2**64, 1e22, 5e-324]), (("é", '"'), (1, 2))])
def test_bulk_json_is_the_protocols(pairs):
    lines = list(chain(*json_output(pairs).lines()))
    assert [line.encode() for line in lines] == [PROTOCOL.write(*pair) for pair in pairs]
    read = [PROTOCOL.read(line.encode()) for line in lines]
    assert repr(list(codec.decoded(lines, PROTOCOL.read))) == repr(read)


@pytest.mark.slow
@quick
@given(
    tasks=st.lists(st.lists(st.tuples(keys, values), max_size=12), max_size=4),
    layout=st.sampled_from([groups.JsonGrouping, groups.LineGrouping]),
    limits=st.tuples(st.integers(1, 900), st.integers(1, 60), st.integers(1, 150)),
    reducers=st.integers(1, 3),
)
def test_each_key_reaches_one_reducer_whole_and_in_order(tasks, layout, limits, reducers):
    spill_bytes, block_bytes, merge_bytes = limits
    rules, sent, received = KeyRules(), [], []
    with (
        patch.object(groups, "SPILL_BYTES", spill_bytes),
        patch.object(codec, "CHUNK_BYTES", 20),
        patch.object(blocks, "MERGE_BYTES", merge_bytes),
    ):
        for spill in chain(*(layout(rules).spills(json_output(task)) for task in tasks)):
            shares = blocks.partitioned(blocks.sorted_batch(spill, rules), reducers, rules)
            for number, share in enumerate(shares):
                sent += blocks.to_blocks(share, number, block_bytes, Piece)
        for number in range(reducers):
            share = [block for block in sent if block.partition == number]
            batches = blocks.merge(share, rules, lambda _: None)
            arrived = GroupReader(batches, layout(rules)).decoded(PROTOCOL.read)
            own = [(json.dumps(key), json.dumps(list(found))) for key, found in arrived]
            assert own == sorted(own)
            received += own
    expected = defaultdict(list)
    for key, value in chain(*tasks):
        expected[json.dumps(key)].append(value)
    assert sorted(received) == sorted((key, json.dumps(found)) for key, found in expected.items())


@quick
@given(
    tasks=st.lists(st.lists(st.text("ab", min_size=1, max_size=3), max_size=12), max_size=4),
    limits=st.tuples(st.integers(1, 30), st.integers(1, 60)),
)
def test_a_merge_keeps_ties_in_their_order_of_arrival(tasks, limits):
    block_bytes, merge_bytes = limits
    layout = groups.LineGrouping(rules := KeyRules(comparator_options="-k1.1,1.1"))
    sent = []
    for spill in chain(*(layout.line_spills([lines]) for lines in tasks)):
        sent += blocks.to_blocks(blocks.sorted_batch(spill, rules), 0, block_bytes, Piece)
    with patch.object(blocks, "MERGE_BYTES", merge_bytes):
        batches = blocks.merge(sent, rules, lambda _: None)
        lines = [line for batch in batches for line in layout.lines(batch)]
    assert lines == sorted(chain(*tasks), key=lambda line: line[0])


def test_a_key_with_more_values_than_fit_in_memory_is_sorted():
    def payloads(number):
        return "\n".join(f'"{(n * 7919 + number) % 100_003:06}"' for n in range(1000))

    batches = (blocks.Batch(['"hot"'], [payloads(number)]) for number in range(200))
    count, last = 0, ""
    tracemalloc.start()
    with patch.object(groups, "SPILL_BYTES", 1_000_000):
        for batch in with_sorted_values(batches):
            found = [last, *"\n".join(batch.payloads).split("\n")]
            assert found == sorted(found)
            count, last = count + len(found) - 1, found[-1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 200_000
    assert peak < 4_000_000  # All the values at once would take 13 MB.


def test_a_full_buffer_spills():
    with patch.object(groups, "SPILL_BYTES", 100_000):
        for pairs in ([("key", "x" * 1000)] * 1000, [(str(n), 1) for n in range(5000)]):
            assert len(list(groups.JsonGrouping(KeyRules()).spills(json_output(pairs)))) >= 10


@quick
@given(st.lists(st.sampled_from([b"\n", b"\r", b"\r\n", b"a", b"word"])), st.integers(1, 9))
def test_splits_hold_whole_lines(tmp_path_factory, parts, count):
    data = b"".join(parts)
    path = tmp_path_factory.getbasetemp() / "to-split"
    path.write_bytes(data)
    for piece in (Piece(data), splitter.as_stored(path)):
        with patch("mrdojo.job.files.CHUNK_BYTES", 3):
            splits = splitter.cut(Split(piece, "name", docno=100), count)
        assert len(splits) <= count
        pieces = [split.piece.read() for split in splits]
        assert [line for part in pieces for line in part.splitlines(True)] == data.splitlines(True)
        for split, part in zip(splits, pieces, strict=True):
            assert split.docno == 100 + split.position and data.startswith(part, split.position)
