"""What a trace marks, and what it only follows."""

import ast
from contextlib import closing
from random import Random

import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import Course
from mrdojo.catalog.example import read_example
from mrdojo.catalog.gallery import gallery
from mrdojo.checks.context import CheckContext
from mrdojo.checks.settings import settings_for
from mrdojo.engine.messages import Probes
from mrdojo.engine.schedule import Schedule
from mrdojo.trace.phases import STAGES
from mrdojo.trace.tracer import trace_attempt, trace_case
from support import CHALLENGES, solution_of, write, write_job

LAPTOP = {"splits": 1, "reducers": 1}
# Each schedule, and the phases whose input it changes.
PHASES_CHANGED = {
    Schedule(): set(),
    Schedule(splits=3): {"map", "combine"},
    Schedule(reducers=3): {"reduce"},
    Schedule(order="reversed"): {"combine", "reduce"},
    Schedule(combiner="twice"): {"combine"},
}


@pytest.fixture(scope="module")
def context():
    with closing(CheckContext(settings_for(Course()))) as opened:
        yield opened


def board_of(context, challenge_id, job, case, **choices):
    challenge = find(challenge_id)
    if isinstance(job, str):
        job = challenge.solution.parent / "mistakes" / challenge.name / f"{job}.py"
    context.workers.reset()
    return trace_case(context.judge(challenge, job), case, LAPTOP | choices).board


def marks(board):
    return [(board.trail.phase.title, row.key, row.value) for row in board.trail.marked]


def functions_in(path):
    nodes = ast.walk(ast.parse(path.read_bytes()))
    return {(node.name, ast.dump(node)) for node in nodes if isinstance(node, ast.FunctionDef)}


@pytest.mark.slow
def test_marks_in_the_gallery_are_where_the_mistake_or_the_schedule_is(context):
    exhibits = [exhibit for challenge in CHALLENGES for exhibit in gallery(challenge)]
    traced, marked = set(), set()
    for exhibit in (exhibit for exhibit in exhibits if exhibit.level in ("correct", "robust")):
        challenge = exhibit.challenge
        context.workers.reset()
        judge = context.judge(challenge, exhibit.path)
        cases = [read_example(challenge.readme).case]
        if exhibit.level == "robust":
            cases.append(challenge.model.generate(Random(1), 8))
        for case in cases:
            for schedule, phases_changed in PHASES_CHANGED.items():
                attempt = judge.run(case, schedule, Probes(events=True))
                if attempt.passed or not attempt.run.steps:
                    continue
                traced.add(exhibit.path)
                board = trace_attempt(judge, attempt, detailed=True).board
                if board and board.trail and board.trail.marked:
                    marked.add(exhibit.path)
                    phase = board.trail.phase
                    method = attempt.run.steps[phase.turn].step.methods[STAGES[phase.kind]]
                    changed = functions_in(exhibit.path) - functions_in(challenge.solution)
                    is_changed = method in dict(changed) or phase.kind in phases_changed
                    assert is_changed, (exhibit.path.name, schedule, board.trail.text)
                    assert set(board.trail.marked) <= set(phase.rows)
    assert len(traced) >= 60 and len(marked) >= 6


@pytest.mark.parametrize(
    ("challenge", "mistake", "case", "choices", "expected"),
    [
        (
            "inverted-index",
            "running_offset",
            Case.of("a", "b"),
            {"splits": 2},
            [("Map", '"b"', "[0, 1]")],
        ),
        (
            "inverted-index",
            "unsorted_postings",
            Case.of("a b", "a"),
            {"order": "reversed"},
            [("Reduce", '"a"', "[2, [[4, 1], [0, 1]]]")],
        ),
        (
            "ngram-counts",
            "threshold_in_combiner",
            Case.of("a b", "a", n=1, min_count=2),
            {"splits": 2},
            [("Combine", '"a"', "nothing")] * 2,
        ),
        ("word-count", "reducer_counts_values", Case.of("a b b"), {}, []),
        ("word-count", "split_on_spaces", Case.of("a b!"), {}, []),
        ("longest-silence", "docnos_not_padded", Case.of("x", "a bbbbbb", "a"), {}, []),
        (
            "top-words",
            "best_of_each_split",
            Case.of("a a a c c", "b b b c c", top=1),
            {"splits": 2},
            [],
        ),
    ],
)
def test_only_what_two_schedules_show_is_marked(
    context, challenge, mistake, case, choices, expected
):
    board = board_of(context, challenge, mistake, case, **choices)
    assert marks(board) == expected
    assert board.trail_rows & set(board.phases[0].rows), "The trail should reach the input."


def test_a_counter_read_too_soon_blames_no_step(context, tmp_path):
    counting = '        self.increment_counter("graph", "nodes")\n'
    start = "    def send_shares(self, node, record):\n"
    job = write(tmp_path / "job.py", solution_of("pagerank", start, start + counting))
    board = board_of(context, "pagerank", job, Case.of("a\tb", "b\ta", rounds=2), splits=2)
    assert marks(board) == [] and board.trail.phase.kind == "answer"


@pytest.mark.parametrize(
    "body",
    [
        # The mapper rightly sends its counts in batches, but the reducer counts the batches.
        """
        def mapper_init(self):
            self.held = []
        def mapper(self, _, line):
            yield from self.mapper_final()
            self.held = words(line)
        def mapper_final(self):
            yield from Counter(self.held).items()
        def reducer(self, word, counts):
            yield word, len(list(counts))
        """,
        # The mapper rightly spreads a word over several keys, but only one of them is used.
        """
        def steps(self):
            return [MRStep(mapper=self.spread, reducer=self.add), MRStep(reducer=self.largest)]
        def spread(self, _, line):
            self.seen = getattr(self, "seen", 0) + 1
            yield (line, self.seen), 1
        def add(self, key, counts):
            yield key[0], sum(counts)
        def largest(self, word, counts):
            yield word, len(list(counts))
        """,
    ],
)
def test_a_sound_mapper_whose_records_depend_on_the_splits_is_not_marked(context, tmp_path, body):
    case = Case.of("a a", "a") if "held" in body else Case.of("a", "a")
    assert marks(board_of(context, "word-count", write_job(tmp_path, body), case, splits=2)) == []


def test_the_input_of_a_crash_is_followed_and_not_marked(context, tmp_path):
    job = write_job(tmp_path, "def mapper(self, _, line):\n    yield line, 1 / len(line)")
    trail = board_of(context, "word-count", job, Case.of("a", "")).trail
    assert (trail.title, trail.marked) == ("The job stops in Map", [])
    assert [row.key for row in trail.start] == ["2"]


def test_a_repeated_record_is_wrong_only_once(context, tmp_path):
    body = "def mapper(self, _, line):\n    yield line, 1\n    yield line, 1"
    board = board_of(context, "word-count", write_job(tmp_path, body), Case.of("a"))
    assert [row.mark for row in board.phases[-1].rows] == ["differs", ""]


def test_records_out_of_order_are_shown_in_the_jobs_order(context, tmp_path):
    body = "def mapper(self, _, line):\n    yield line, 1"
    board = board_of(context, "top-words", write_job(tmp_path, body), Case.of("b", "a"))
    rows = [(row.key, row.expected, row.mark) for row in board.phases[-1].rows]
    assert rows == [('"b"', 'here: "a"  1', "differs"), ('"a"', 'here: "b"  1', "differs")]
    assert marks(board) == []
