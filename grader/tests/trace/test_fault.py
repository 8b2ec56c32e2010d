"""Where a trace says that a job first goes wrong."""

from contextlib import closing

import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import Course
from mrdojo.checks.context import CheckContext
from mrdojo.checks.settings import settings_for
from mrdojo.trace import recording
from mrdojo.trace.fault import reference_for
from support import write_job

LAPTOP = {"splits": 1, "reducers": 1}


@pytest.fixture(scope="module")
def context():
    with closing(CheckContext(settings_for(Course()))) as opened:
        yield opened


def board_of(context, challenge_id, job, case, **choices):
    challenge = find(challenge_id)
    if isinstance(job, str):
        job = challenge.solution.parent / "mistakes" / challenge.name / f"{job}.py"
    judge, reference = context.judge(challenge, job), reference_for(context, challenge)
    return recording.trace_case(judge, case, LAPTOP | choices, reference=reference).board


def place(board):
    return board.fault.phase.full_title, board.fault.rows[0].key, board.fault.rows[0].value


@pytest.mark.parametrize(
    ("challenge", "mistake", "case", "choices", "expected"),
    [
        ("word-count", "last_batch_lost", Case.of("a"), {}, ("Map", "", "nothing")),
        ("word-count", "split_on_spaces", Case.of("a b!"), {}, ("Map", '"b!"', "1")),
        ("word-count", "reducer_counts_values", Case.of("a b b"), {}, ("Reduce", '"b"', "1")),
        ("word-count", "plain_text_output", Case.of("a"), {}, ("Output", "a", "1")),
        ("inverted-index", "counts_lines", Case.of("a", "b"), {}, ("Map", '"a"', "[1, 1]")),
        (
            "inverted-index",
            "unsorted_postings",
            Case.of("a", "a"),
            {"order": "reversed"},
            ("Reduce", '"a"', "[2, [[2, 1], [0, 1]]]"),
        ),
        (
            "ngram-counts",
            "threshold_in_combiner",
            Case.of("a", "a", n=1, min_count=2),
            {"splits": 2},
            ("Combine", '"a"', "nothing"),
        ),
        (
            "anagram-groups",
            "bare_except",
            Case.of("on\t2", "no\t3"),
            {},
            ("Step 1: Map", "", "nothing"),
        ),
        (
            "anagram-groups",
            "ties_backwards",
            Case.of("on\t2", "no\t2"),
            {},
            ("Step 2: Reduce", '"no"', '[["on", 2], ["no", 2]]'),
        ),
    ],
)
def test_mistakes_of_the_galleries(context, challenge, mistake, case, choices, expected):
    assert place(board_of(context, challenge, mistake, case, **choices)) == expected


def test_a_mapper_of_another_design_is_not_blamed(context, tmp_path):
    body = """
    def mapper(self, _, line):
        for word in words(line):
            yield word, "seen"
    def reducer(self, word, marks):
        yield word, len(set(marks))
    """
    board = board_of(context, "word-count", write_job(tmp_path, body), Case.of("a a"))
    assert place(board) == ("Reduce", '"a"', "1")


def test_a_sound_combiner_that_the_reference_lacks_is_not_blamed(context, tmp_path):
    body = """
    def mapper(self, docno, line):
        for term, tf in Counter(words(line)).items():
            yield term, (docno, tf)
    def combiner(self, term, postings):
        for posting in postings:
            yield term, [*posting[:2], "combined"]
    def reducer(self, term, postings):
        yield term, (0, sorted(posting[:2] for posting in postings))
    """
    board = board_of(context, "inverted-index", write_job(tmp_path, body), Case.of("a"))
    assert board.fault.phase.title == "Reduce"


def test_a_repeated_record_is_wrong_only_once(context, tmp_path):
    body = "def mapper(self, _, line):\n    yield line, 1\n    yield line, 1"
    board = board_of(context, "word-count", write_job(tmp_path, body), Case.of("a"))
    assert [row.mark for row in board.phases[-1].rows] == ["wrong", ""]


def test_records_out_of_order_are_shown_in_the_jobs_order(context, tmp_path):
    body = "def mapper(self, _, line):\n    yield line, 1"
    case = Case.of("b", "a")
    board = board_of(context, "top-words", write_job(tmp_path, body), case)
    rows = [(row.key, row.expected, row.mark) for row in board.phases[-1].rows]
    assert rows == [('"b"', 'here: "a"  1', "wrong"), ('"a"', 'here: "b"  1', "wrong")]
    assert place(board) == ("Map", '"b"', "1")
