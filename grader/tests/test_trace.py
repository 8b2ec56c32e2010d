"""`mrdojo trace` in the terminal: record by record, on a failure, and as a flow."""

import re
from collections import Counter

import pytest

from mrdojo.catalog import CONTENT
from mrdojo.catalog.cases import dataset
from mrdojo.job import words
from support import COUNTING, assert_clear_error, each_challenge, mrdojo, write, write_job

UNSORTED = CONTENT / "solutions" / "mistakes" / "inverted_index" / "unsorted_postings.py"
COMBINING = COUNTING + "combiner = reducer\n"


def trace(*args, **options):
    """Each part of the trace by its title, as lines with single spaces."""
    finished = mrdojo("trace", *args, **options)
    assert finished.returncode == 0, finished.stderr
    parts = [part.strip("\n").split("\n") for part in finished.stdout.split("\n\n")]
    return {
        first.strip().split("  ")[0]: [" ".join(line.split()) for line in rest]
        for first, *rest in parts
    }


def test_every_phase_of_a_small_run(tmp_path):
    job, text = write_job(tmp_path, COMBINING), write(tmp_path / "in", "b a b\né b\n")
    shown = trace(job, text, "--reducers", 1)
    assert shown["Splits"] == ["Split 1: in", "0 b a b", "Split 2: in", "6 é b"]
    assert shown["Map"] == ["Map task 1", '"b" 1', '"a" 1', '"b" 1', "Map task 2", '"é" 1', '"b" 1']
    assert '"b" 2 from [1, 1]' in shown["Combine"]
    assert {'"b" 2 map 1', '"b" 1 map 2'} < set(shown["Partition"])
    assert '"b" [2, 1]' in shown["Sort and group"]
    assert sorted(shown["Reduce"]) == ['"a" 1', '"b" 3', '"é" 1', "Reducer 1"]


def test_the_schedule_can_be_chosen(tmp_path):
    job, text = write_job(tmp_path, COMBINING), write(tmp_path / "in", "b b\nb\n")
    assert '"b" [1, 2]' in trace(job, text, "--order", "reversed")["Sort and group"]
    assert '"b" [1, 1, 1]' in trace(job, text, "--combiner", "skipped")["Sort and group"]
    assert '"b" [3]' in trace(job, text, "--splits", 1)["Sort and group"]


@each_challenge
def test_each_solution_on_its_example(challenge, tmp_path):
    _, *rows = trace(challenge.id, "--solution", cwd=tmp_path)["Answer"]
    assert rows and all(row.startswith("✓") for row in rows)


def test_the_command_that_a_failure_prints_replays_it(tmp_path):
    message = mrdojo("check", "inverted-index", "--job", UNSORTED, cwd=tmp_path).stdout
    command = re.search(r"mrdojo trace (.+)", message)[1].split()
    expected, actual = re.search(r"Expected +(.+)\n +Your job +\S+  (.+)", message).groups()
    shown = trace(*command, cwd=tmp_path)
    assert " ".join(f"✗ {expected} {actual}".split()) in shown["Answer"]


def test_a_crash_is_shown_in_place(tmp_path):
    job = write_job(tmp_path, "def mapper(self, _, line):\n    yield line, 1 / int(line)")
    shown = trace(job, write(tmp_path / "in", "1\n0\n"))
    assert "2 0 ← crashed here" in shown["Splits"]
    assert "ZeroDivisionError: division by zero" in shown["Map"] and "Reduce" not in shown


def test_the_flow_of_a_large_run(tmp_path):
    text = dataset("inaugural")
    counts = Counter(words(text))
    shown = trace(write_job(tmp_path, COUNTING), "inaugural")
    edges = re.findall(r"↓ (\w+) ([\d,]+) records ([\d,]+) bytes", "\n".join(shown["Step 1"]))
    figures = {name: [int(n.replace(",", "")) for n in numbers] for name, *numbers in edges}
    assert figures["input"] == [text.count("\n"), len(text.encode())]
    assert (figures["shuffled"][0], figures["output"][0]) == (counts.total(), len(counts))
    loads = [[int(n.replace(",", "")) for n in line.split()[1:4]] for line in shown["Reducer"]]
    assert list(map(sum, zip(*loads, strict=True))) == [len(counts), *figures["shuffled"]]
    assert any('"the"' in line for line in shown["Reducer"])


def test_escape_codes_stay_text(tmp_path):
    job = write_job(tmp_path, "def mapper(self, _, line):\n    print(line)\n    yield line, 1")
    shown = mrdojo("trace", job, write(tmp_path / "in", "\x1b[2J\x07\n")).stdout
    assert r"\x1b[2J" in shown and "\x1b" not in shown and "\x07" not in shown


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["word-count"], "--solution"),
        (["word-count", "--solution", "--failure", 1], "passes every check"),
        (["inverted-index", "--job", UNSORTED, "--failure", 9], "there is no failure 9"),
        (["word-count", "--solution", "absent.txt"], "absent.txt: no such file"),
        (["absent.py", "inaugural"], "absent.py: no such job file"),
    ],
)
def test_a_request_that_cannot_be_met(args, message, tmp_path):
    assert_clear_error(mrdojo("trace", *args, cwd=tmp_path), message)


def test_a_page_never_replaces_the_job_or_its_input(tmp_path):
    job, text = write_job(tmp_path, COUNTING), write(tmp_path / "in", "a\n")
    for source in job, text:
        before = source.read_bytes()
        assert_clear_error(mrdojo("trace", job, text, "-o", source), "cannot replace")
        assert source.read_bytes() == before
