"""A challenge of an instructor's own: the scaffolds, an author's slips, and a course's data."""

import json
import os
import zipfile

import pytest

from mrdojo.authoring.new import scaffold
from mrdojo.authoring.selfcheck import selfcheck
from mrdojo.catalog.course import KIT_FOLDER, course_here
from mrdojo.catalog.example import example_in
from support import first_failure, mrdojo_in_process, needs_confinement, write

MODEL, TESTS = "challenges/mine/model.py", "challenges/mine/test_mine.py"
README, MANIFEST = "challenges/mine/README.md", "challenges/mine/challenge.toml"
SOLUTION = "solutions/mine.py"
# Without the inherited checks, a job is marked at once.
ONE_TEST = """
def test_real_data(job):
    job.check(job.model.real_data())
"""
ONE_LAW = """
from mrdojo.catalog.cases import Case
from mrdojo.checks.scalable import ScalableChecks

class TestLaws(ScalableChecks):
    def test_nothing_else(self, job):
        job.check(job.model.real_data())
"""
REAL_DATA = """
from mrdojo.catalog.cases import dataset

def real_data():
    return Case({"till.csv": dataset("till")})
"""


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def faults_in(root):
    course = course_here(None, root)
    [(_, faults)] = selfcheck(course.find(["mine"]), course)
    return "\n".join(faults).replace(f"{root / 'challenges' / 'mine'}{os.sep}", "")


def checked(root, job):
    finished = mrdojo_in_process("check", "mine", "--job", job, "--json", cwd=root)
    return json.loads(finished.stdout)[0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["table", "graph"])
def test_a_scaffold_passes_as_it_is_and_is_short(tmp_path, kind):
    assert "✓ mine" in mrdojo_in_process("new", "mine", "--from", kind, cwd=tmp_path).stdout
    code = "".join(path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.py"))
    assert sum(1 for line in code.splitlines() if line) < 100


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind, old, new, message",
    [
        ("table", "return totals", "return", "line 10: solve() must return a dict or a list"),
        ("table", "return totals", "return ['ab']", "line 10: solve() gives 'ab', which is not a"),
        ("table", "return totals", "return {'a': {1}}", "('a', {1}), which JSON cannot hold"),
        ("table", "return totals", "return {b'a': 1}", "(b'a', 1), which JSON cannot hold"),
        ("table", "return totals", "return {}", "only inputs whose answer is empty"),
        ("table", 'row["price"]', 'row["cost"]', "model.py, line 14: KeyError: 'cost' (on an"),
        ("table", "def solve(case: Case)", "def solve()", "line 10: solve(): TypeError"),
        ("table", "def solve(case: Case)", "def solve(", "model.py, line 10: "),
        ("table", "def generate", "def make", "model.py: needs a function generate(rng, lines)"),
        ("table", "Case.of(HEADER, *rows)", "rows", "line 18: generate() must return a Case"),
        ("table", "rows = []", "rows, rng = [], Random()", "two different inputs for one seed"),
        ("table", "rows = []", "rows, rng = [], Random(1)", "the same input for every seed"),
        ("table", "return Case.of(HEADER, *rows)", "return Case.of(HEADER, *rows)" + REAL_DATA,
         "line 28: there is no data set 'till'"),
        ("graph", 'f"{page}\\t', 'f"a\\n{page}\\t', "which is more than one line"),
    ],
)  # fmt: skip
def test_a_slip_in_a_model_is_named_with_its_place(tmp_path, kind, old, new, message):
    scaffold("mine", tmp_path, kind)
    change(tmp_path / MODEL, old, new)
    faults = faults_in(tmp_path)
    assert faults.startswith("model.py") and message in faults


def test_a_wrong_example_and_what_is_left_of_the_scaffold_are_shown(tmp_path):
    scaffold("mine", tmp_path)
    change(tmp_path / MODEL, "first.setdefault(word, docno)", "first[word] = docno")
    change(tmp_path / MODEL, 'first["internet"]', "1 / 0")  # This spares checking the jobs.
    faults = faults_in(tmp_path)
    assert 'The model:   "peace"\t14\n  The README:  "peace"\t0' in faults
    for place in ("challenge.toml, line 1", "challenge.toml, line 6", "README.md, line 3"):
        assert f"{place}: left over from the scaffold's task" in faults


def test_an_examples_options_are_typed_wherever_they_stand():
    blocks = "```text in\na\n```\n```text output\n```\n"
    task = f"```sh\nmrdojo run job.py --top 3 in --least=0.5 --all\n```\n{blocks}"
    case = example_in(task, README).case
    assert (case.files, case.options) == ({"in": "a\n"}, {"top": 3, "least": 0.5, "all": True})


@pytest.mark.slow
@pytest.mark.parametrize(
    "method, message",
    [
        ("", "test_mine.py: Write the method evenly_spread()"),
        (
            "    def evenly_spread(self, rng): return Case.of('a b')",
            "line 8: evenly_spread() makes an input that the model refuses (model.py, line 15",
        ),
    ],
)
def test_a_growing_input_of_the_wrong_kind_is_named(tmp_path, method, message):
    scaffold("mine", tmp_path, "graph")
    write(tmp_path / TESTS, ONE_LAW + method)
    assert message in faults_in(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "lenient, message",
    [(False, "refuses most inputs that were cut down"), (True, "and the solution disagree")],
)
def test_lines_that_refer_to_one_another_need_a_repair(tmp_path, lenient, message):
    scaffold("mine", tmp_path, "graph")
    write(tmp_path / TESTS, ONE_TEST)
    change(tmp_path / MODEL, "def repair", "def unused")
    if lenient:
        change(tmp_path / MODEL, "sources[target]", "sources.get(target, [])")
    assert message in faults_in(tmp_path)


@pytest.mark.slow
def test_a_counterexample_on_a_graph_is_small_and_valid(tmp_path):
    scaffold("mine", tmp_path, "graph")
    write(tmp_path / TESTS, ONE_TEST)
    change(tmp_path / SOLUTION, "' '.join(found)", "' '.join(found[:1])")
    failure = first_failure(checked(tmp_path, SOLUTION))
    assert failure["diagnosis"] is None
    case = failure["counterexample"]["case"]
    rows = [line.split() for line in case["files"]["input.txt"].splitlines()]
    links = [target for _, *targets in rows for target in targets]
    assert len(rows) <= 3 and len(links) == 2 and set(links) <= {row[0] for row in rows}


@pytest.mark.slow
def test_json_in_place_of_plain_text_is_named(tmp_path):
    scaffold("mine", tmp_path, "graph")
    write(tmp_path / TESTS, ONE_TEST)
    change(tmp_path / SOLUTION, "OUTPUT_PROTOCOL = RawValueProtocol", "")
    assert first_failure(checked(tmp_path, SOLUTION))["diagnosis"] == "json-for-text"


@pytest.mark.slow
def test_a_near_miss_earns_part_of_the_mark_where_one_line_makes_no_record(tmp_path):
    scaffold("mine", tmp_path, "graph")
    write(tmp_path / TESTS, f"{ONE_TEST}\ndef test_more(job):\n    assert False\n")
    change(tmp_path / MODEL, "sources.items()]", "sources.items() if len(found) > 2]")
    change(tmp_path / SOLUTION, "yield None,", "if len(found) > 2: yield None,")
    assert checked(tmp_path, SOLUTION)["score"] == 3


@pytest.mark.slow
def test_an_ordered_answer_that_grows_may_pass_through_one_reducer(tmp_path):
    scaffold("mine", tmp_path, "table")
    write(tmp_path / MANIFEST, (tmp_path / MANIFEST).read_text() + "[output]\nin_order = true")
    change(tmp_path / MODEL, "return totals", "return sorted(totals.items())")
    change(
        tmp_path / SOLUTION, "(LineJob):", "(LineJob):\n    JOBCONF = {'mapreduce.job.reduces': 1}"
    )
    change(tmp_path / TESTS, "shop{number}", "shop{number:05}")
    result = checked(tmp_path, SOLUTION)
    assert result["score"] == 10 and not any("does not count" in note for note in result["notes"])


def test_plain_lines_can_be_drawn_and_looked_up(tmp_path):
    scaffold("mine", tmp_path, "graph")
    write(tmp_path / "out.txt", "home\t\nnews\thome shop\n")
    assert (
        mrdojo_in_process("lookup", "out.txt", "news", cwd=tmp_path).stdout == 'news: "home shop"\n'
    )
    assert "has no picture" in mrdojo_in_process("plot", "mine", "out.txt", cwd=tmp_path).stderr
    draw = "def draw(figure, lines, view):\n    figure.suptitle(lines[1].split()[-1])"
    write(tmp_path / "challenges/mine/plot.py", draw)
    mrdojo_in_process("plot", "mine", "out.txt", "-o", "out.svg", cwd=tmp_path)
    assert "shop" in (tmp_path / "out.svg").read_text(encoding="utf-8")


@pytest.fixture
def with_data(tmp_path):
    root = tmp_path / "course"
    scaffold("mine", root, "table")
    write(root / MODEL, (root / MODEL).read_text() + REAL_DATA)
    write(root / TESTS, ONE_TEST)
    write(root / "course.toml", 'challenges = ["mine"]')
    write(root / "datasets/datasets.toml", '[till]\nfile = "till.csv"\nlicence = "CC0"')
    write(root / "datasets/till.csv", "\ufeffshop,item,price\r\neast,tea,1\r\neast,tea,2\r\n")
    write(root / "datasets/exam.csv", "not declared")
    return root


@pytest.mark.slow
def test_a_courses_data_set_goes_wherever_its_challenge_does(with_data, tmp_path):
    mrdojo_in_process("init", tmp_path / "dojo", cwd=with_data)
    mrdojo_in_process("export", "nbgrader", tmp_path / "nb", cwd=with_data)
    mrdojo_in_process("export", "gradescope", tmp_path / "g.zip", cwd=with_data)
    with zipfile.ZipFile(tmp_path / "g.zip") as package:
        package.extractall(tmp_path / "g", [n for n in package.namelist() if "course/" in n])
    (with_data / "datasets/till.csv").unlink()
    assert not list(tmp_path.glob("[!c]*/**/exam.csv"))
    for copy in ("dojo", "nb", f"nb/source/mine/{KIT_FOLDER}", "g/course"):
        [challenge] = course_here(None, tmp_path / copy).chosen
        assert challenge.model.solve(challenge.model.real_data()) == {("east", "tea"): 3}
    for folder in ("dojo/challenges/mine", "nb/source/mine"):
        out = tmp_path / "out.txt"
        mrdojo_in_process("run", with_data / SOLUTION, "till", "-o", out, cwd=tmp_path / folder)
        assert out.read_text() == '["east", "tea"]\t3.0\n'
    assert "no file till.csv" in mrdojo_in_process("init", "again", cwd=with_data).stderr


@pytest.mark.slow
@needs_confinement
def test_a_change_to_a_data_set_grades_again(with_data):
    job = (with_data / SOLUTION).read_text().replace("float(price)", "abs(float(price))")
    write(with_data / "class/one/mine.py", job)
    mrdojo_in_process("grade", "class", "--out", "out", cwd=with_data)
    write(with_data / "datasets/till.csv", "shop,item,price\neast,tea,-1\n")
    again = mrdojo_in_process("grade", "class", "--out", "out", cwd=with_data)
    assert "was 10 of 10, now 0 of 10" in again.output


@pytest.mark.slow
def test_a_generator_that_walks_through_a_set_makes_the_same_inputs_in_every_check(tmp_path):
    scaffold("mine", tmp_path)
    write(tmp_path / TESTS, "def test_order(job):\n    job.fail(''.join(set('abcdefghijklmnop')))")
    one, other = (first_failure(checked(tmp_path, SOLUTION))["message"] for _ in range(2))
    assert len(one) == 16 and one == other
