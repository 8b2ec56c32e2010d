"""Which jobs look alike: among students, and beside the kit's jobs and earlier terms'."""

import ast
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classes import grade, job, quick, scores, table  # noqa: F401
from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import read_course
from mrdojo.classroom.similarity.pairs import compare
from mrdojo.classroom.similarity.twins import shipped_twin
from mrdojo.classroom.similarity.works import Work, shipped
from mrdojo.errors import UserError
from mrdojo.workspace.handouts import course_file_for
from support import each_challenge, solution_of, write

SEARCH = find("phrase-search")


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    import copying

    return copying


@pytest.fixture
def sources(benchmark):
    """Independent jobs for phrase-search and some disguised copies, by name."""
    return {work.name: work.files["phrase_search.py"] for work in benchmark.class_of(SEARCH)}


def student(name, source):
    return Work(name, "student", {"job.py": source})


def listed(challenge, students, others=()):
    pairs = compare(challenge, students, list(others))
    return {(pair.student.name, pair.other.name): pair.similarity for pair in pairs}


def pasted(path):
    """A shipped file without its comments, and with one added `sorted()`."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    del tree.body[0]
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.For)][:1]:
        loop.iter = ast.Call(ast.Name("sorted"), [loop.iter], [])
    return ast.unparse(tree)


def test_disguised_copies_rank_above_every_innocent_pair(benchmark):
    copies, innocent = benchmark.ranked_pairs()
    highest = max(pair.similarity for pair in innocent)
    assert sum(pair.similarity > highest for pair in copies) >= 9


@each_challenge
def test_an_added_sorted_does_not_hide_a_pasted_solution(challenge):
    [(_, other)] = listed(challenge, [student("a", pasted(challenge.solution))], shipped(challenge))
    assert other.startswith((f"solutions/{challenge.name}.py", "solutions/alternatives/"))


def test_a_pasted_solution_is_listed_even_if_each_of_its_lines_is_common(benchmark):
    challenge = find("inverted-index")
    students = [student("paster", pasted(challenge.solution)), *benchmark.class_of(challenge)]
    found = listed(challenge, students, shipped(challenge))
    assert any(name == "paster" and other.startswith("solutions/") for name, other in found)


def test_a_pasted_model_is_found():
    model = (SEARCH.folder / "model.py").read_text(encoding="utf-8")
    [solve] = [node for node in ast.parse(model).body if getattr(node, "name", "") == "solve"]
    job = ast.unparse(solve) + "\nclass Job(LineJob):\n def reducer(s, k, v): yield from solve(v)"
    found = listed(SEARCH, [student("a", job)], shipped(SEARCH))
    assert list(found) == [("a", "challenges/phrase_search/model.py")]


def test_the_starter_and_what_most_of_the_class_shares_count_for_nothing(sources):
    challenge = find("ngram-counts")
    untouched = [student(name, challenge.starter.read_text()) for name in "ab"]
    assert listed(challenge, untouched, shipped(challenge)) == {}
    others = [student(name, sources[name]) for name in ("9", "12", "18")]
    two, most = ([student(f"s{n}", sources["2"]) for n in range(size)] for size in (2, 5))
    assert list(listed(SEARCH, two + others)) == [("s0", "s1")]
    assert listed(SEARCH, most + others) == {}


def test_a_shared_comment_gives_away_a_job_that_everyone_has():
    job, comment = solution_of("word-count"), "# i add them up here becuase it is faster\n"
    students = [student(f"s{n}", job) for n in range(8)]
    students += [student(name, comment + job) for name in "ab"]
    [pair] = compare(find("word-count"), students, [])
    assert (pair.student.name, pair.other.name) == ("a", "b")
    assert pair.lines_in_common() == ({("job.py", 1)}, {("job.py", 1)})


def test_the_lines_in_common_leave_out_padding_and_the_starter(sources):
    students = [student(name, sources[name]) for name in ("27", "copy of 27")]
    [pair] = compare(SEARCH, students, [])
    lines = sources["copy of 27"].split("\n")
    marked = "\n".join(lines[number - 1] for _, number in pair.lines_in_common()[1])
    assert "self.heads.setdefault" in marked
    assert "add_file_arg" not in marked and "keys_done += 1" not in marked


def test_many_equal_jobs_are_all_listed_but_not_in_every_pair(sources):
    ring = [student(f"s{n}", sources["18"]) for n in range(20)]
    rest = [student(f"{name}.{n}", "") for name in "ab" for n in range(60)]
    found = listed(SEARCH, ring + rest)
    assert {name for pair in found for name in pair} == {work.name for work in ring}
    assert len(found) <= 5 * len(ring)


ODD_CODE = ["", "def (:", "x = 0x" + "f" * 5000, "x = 1" + " + 1" * 900, "'\\ud800'", "\f\nx: int"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(ODD_CODE) | st.text(max_size=20), min_size=1, max_size=4))
def test_any_text_can_be_compared(texts):
    students = [student(str(number), text) for number, text in enumerate(texts)]
    for pair in compare(SEARCH, students, [], least=0):
        assert 0 <= pair.similarity < 1 and len(pair.lines_in_common()) == 2


def hand_in(folder, source):
    write(Path(folder, "phrase_search.py"), job(10) + source)


def similar():
    """The pairs of people in similar.csv."""
    pairs = [(row["student"], row["other"]) for row in table("out/similar.csv")]
    return [(student, other) for student, other in pairs if not other.endswith(".py")]


def test_grade_tells_the_instructor_and_not_the_students(sources, quick):  # noqa: F811
    hand_in("class/ada", sources["5"])
    hand_in("class/=bob", "from helper import *")
    write(Path("class/=bob/helper.py"), sources["copy of 5"].replace("\n", "\r\n"))
    hand_in("class/eve", sources["18"])
    grade("class")
    header = Path("out/similar.csv").read_text(encoding="utf-8").splitlines()[0]
    assert header == "challenge,student,other,similarity" and similar() == [("'=bob", "ada")]
    assert set(scores().values()) == {"10"}
    assert re.search("<mark[^>]*>.*self.queries", Path("out/report.html").read_text("utf-8"))
    feedback = Path("out/feedback/ada.html").read_text(encoding="utf-8")
    assert not any(word in feedback for word in ("bob", "similar", "alike", "self.queries"))


def test_earlier_terms_are_remembered_and_may_be_results_folders(sources, quick):  # noqa: F811
    hand_in("spring/cyd", sources["22"])
    hand_in("autumn/dan", sources["27"])
    grade("autumn", out="graded")
    hand_in("class/ada", sources["copy of 22"])
    hand_in("class/bob", sources["copy of 27"])
    course_file = write(Path("course/course.toml"), 'earlier = ["../graded"]')
    grade("class", course_file=course_file, earlier=(Path("spring"),))
    grade()
    assert sorted(similar()) == [("ada", "spring/cyd"), ("bob", "graded/dan")]
    shutil.rmtree("spring")
    assert "spring is gone" in grade() and similar() == [("bob", "graded/dan")]
    assert b"graded" not in course_file_for(read_course(course_file), [SEARCH])


@pytest.mark.parametrize(
    "name, phrase",
    [("absent", "not exist"), ("class", "being graded"), ("out", "being graded"), ("x", "no job")],
)
def test_a_wrong_earlier_term_is_named(name, phrase, quick):  # noqa: F811
    hand_in("class/ada", "")
    write(Path("x/ada/essay.txt"), "words")
    with pytest.raises(UserError, match=f"{name}: .*{phrase}"):
        grade("class", earlier=(Path(name),))
    assert "1 checked now" in grade("class")


def test_a_shipped_job_is_known_under_other_names(tmp_path):
    challenge, source = find("stopword-join"), solution_of("stopword-join")
    disguised = source.replace("StopwordJoin", "Mine").replace("self.stopwords", "self.skip")
    disguised = disguised.replace("word, counts", "k, vs").replace(
        "word, sum(counts)", "k, sum(vs)"
    )
    disguised = "# My own work\n" + disguised.split('"""')[2].replace("    ", "  ")
    assert shipped_twin(challenge, write(tmp_path / "a.py", disguised)).endswith("stopword_join.py")
    assert shipped_twin(challenge, write(tmp_path / "b.py", source.replace("sum(", "max("))) == ""
