"""Each fault costs the level that the common rules name for it, and no other."""

import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import Course, course_here
from mrdojo.checks.runner.checkers import CheckerPool, check_all
from mrdojo.checks.settings import CheckRequest, final_request, settings_for
from support import CHALLENGES, COUNTING, job_source, mrdojo, python, records_of, write

pytestmark = pytest.mark.slow
SOUND = COUNTING + "combiner = reducer\n"


@pytest.fixture(scope="module")
def result_of(tmp_path_factory):
    folders = [challenge.folder for challenge in CHALLENGES]
    with CheckerPool(settings_for(Course()), folders, 1) as checkers:

        def checked(body, challenge_id="word-count"):
            challenge = find(challenge_id)
            job = write(tmp_path_factory.mktemp("job") / "job.py", job_source(body))
            [(_, result)] = checkers.check([CheckRequest(challenge, challenge.folder, job, 10)])
            return result

        yield checked


def levels_lost(result):
    return [level for level, points in result.levels.items() if not points]


RIGHT_ONLY_UNDER_PLAIN_PYTHON = {
    "the combiner changes the key": """
def mapper(self, _, line):
    for place, word in enumerate(words(line)):
        yield f"{place % 2}{word}", 1
def combiner(self, key, counts):
    yield key[1:], sum(counts)
def reducer(self, word, counts):
    yield word, sum(counts)
""",
    "the combiner undoes the sorting": """
SORT_VALUES = True
def mapper(self, _, line):
    for word in words(line):
        yield word, 1
def combiner(self, word, counts):
    yield word, sum(counts)
    yield word, 0
def reducer(self, word, counts):
    assert next(counts) == 0
    yield word, sum(counts)
""",
    "keys tie in the comparator": """
JOBCONF = {
    "mapreduce.job.output.key.comparator.class":
        "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "-k1.1,1.2",
}
"""
    + SOUND,
    "tasks share a class": """
shared = {}
def mapper(self, _, line):
    self.shared["step"] = 1
    for word in words(line):
        yield word, 1
def combiner(self, word, counts):
    yield word, sum(counts)
def reducer(self, word, counts):
    yield word, sum(counts) * self.shared["step"]
""",
    "an idle reducer counts": """
def steps(self):
    return [
        MRStep(mapper=self.read, combiner=self.add, reducer=self.add, reducer_final=self.note),
        MRStep(mapper_init=self.insist),
    ]
def read(self, _, line):
    for word in words(line):
        yield word, 1
def add(self, word, counts):
    yield word, sum(counts)
def note(self):
    self.increment_counter("reducers", "ended")
def insist(self):
    assert self.previous_count("reducers", "ended")
""",
    "each word has a counter": COUNTING.replace(
        "counts):", "counts):\n    self.increment_counter('words', word)"
    )
    + "def combiner(self, word, counts): yield word, sum(counts)",
}


@pytest.mark.parametrize("fault", RIGHT_ONLY_UNDER_PLAIN_PYTHON)
def test_breaking_only_a_rule_of_hadoop_costs_robust(fault, result_of, tmp_path):
    body = RIGHT_ONLY_UNDER_PLAIN_PYTHON[fault]
    job = write(tmp_path / "job.py", job_source(body))
    text = write(tmp_path / "text.txt", "war was war\nwas a war\n" * 50)
    assert records_of(python(job, text)) == {"war": 150, "was": 100, "a": 50}
    result = result_of(body)
    assert levels_lost(result) == ["robust"], result.root_failures
    assert [failure.name for failure in result.root_failures] == ["test_rules_of_hadoop"]


def test_a_job_that_is_right_only_on_hadoop_keeps_its_marks(result_of):
    # It asks Hadoop to put a tab in place of its bar, which plain mrjob does not do.
    body = """
OUTPUT_PROTOCOL = RawValueProtocol
JOBCONF = {"stream.reduce.output.field.separator": "|"}
def mapper(self, _, line):
    for word in words(line):
        yield word, 1
def steps(self):
    return [
        MRStep(mapper=self.mapper, combiner=self.add, reducer=self.add, jobconf=self.USUAL),
        MRStep(reducer=self.write),
    ]
USUAL = {"stream.reduce.output.field.separator": "\\t"}
def add(self, word, counts):
    yield word, sum(counts)
def write(self, word, counts):
    import json
    yield None, f"{json.dumps(word)}|{sum(counts)}"
"""
    result = result_of(body)
    assert result.full_marks, result.root_failures


def test_a_wrong_answer_under_both_sets_of_rules_costs_correct(result_of):
    body = RIGHT_ONLY_UNDER_PLAIN_PYTHON["the combiner undoes the sorting"]
    assert result_of(body.replace("words(line)", "words(line)[:9]")).score < 6


# Each of these does something else in every task but the first.
IN_LATER_TASKS = {
    "wrong": "if int(jobconf_from_env('mapreduce.task.partition')): return",
    "crash": "assert not int(jobconf_from_env('mapreduce.task.partition'))",
}
FRAGILE = """
def mapper(self, _, line):
    {fault}
    for word in words(line):
        yield word, 1
def reducer(self, word, counts):
    yield word, sum(counts)
combiner = reducer
"""


@pytest.mark.parametrize("fault", IN_LATER_TASKS.values(), ids=IN_LATER_TASKS)
def test_a_fragile_job_is_measured_where_it_is_right(fault, result_of):
    body = FRAGILE.format(fault=fault)
    fragile = result_of(body)
    assert levels_lost(fragile) == ["robust"], fragile.root_failures[-1].message
    wasteful = result_of(body + "JOBCONF = {'mapreduce.job.reduces': 1}")
    assert levels_lost(wasteful) == ["robust", "scalable"]
    assert wasteful.root_failures[-1].diagnosis == "few-reducers"


def test_a_job_that_needs_plain_python_still_obeys_the_laws(result_of):
    body = RIGHT_ONLY_UNDER_PLAIN_PYTHON["tasks share a class"]
    result = result_of(body.replace('["step"] = 1', '["step"] = self.shared[line] = 1'))
    assert levels_lost(result) == ["robust", "scalable"]
    assert result.root_failures[-1].diagnosis == "holds-its-input"


def test_a_job_that_goes_wrong_only_in_a_law_s_run_loses_that_level(result_of):
    fault = (
        "assert int(jobconf_from_env('mapreduce.task.partition')) != 15 or not 20_000 < _ < 10**9"
    )
    assert levels_lost(result_of(FRAGILE.format(fault=fault))) == ["scalable"]


def test_the_flight_delays_reference_and_model_skip_empty_lines(tmp_path):
    challenge = find("flight-delays")
    case = Case.of("", "date,airline,origin,destination,delay", "", "2013-01-01,Mesa,JFK,BOS,4", "")
    table = write(tmp_path / "flights.csv", case.files["input.txt"])
    assert records_of(mrdojo("run", challenge.solution, table)) == {"Mesa": [1, 4.0]}
    assert challenge.model.solve(case) == {"Mesa": [1, 4.0]}


def test_a_rule_that_only_a_secret_test_shows_broken_costs_robust_too(tmp_path):
    test = "def test_word(job):\n    job.check(Case.of('xyzzy'))\n"
    secret = tmp_path / "challenges" / "word_count" / "secret" / "test_exam.py"
    write(secret, "from mrdojo.catalog.cases import Case\n" + test)
    body = """
shared = set()
def mapper(self, _, line):
    for word in words(line):
        self.shared.update({word} & {"xyzzy"})
        yield word, 1
def combiner(self, word, counts):
    yield word, sum(counts)
def reducer(self, word, counts):
    assert word != "xyzzy" or self.shared
    yield word, sum(counts)
"""
    course = course_here(None, tmp_path)
    challenge = course.challenge_at(secret.parents[1])
    request = final_request(challenge, write(tmp_path / "job.py", job_source(body)), 10)
    [result] = check_all([request], settings_for(course))
    assert levels_lost(result) == ["robust"] and result.score == 8
