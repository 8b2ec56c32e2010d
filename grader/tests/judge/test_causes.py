"""A cause is named when an experiment confirms it, and a job that only looks alike gets none."""

import json
from contextlib import closing

import msgspec
import pytest

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import find, find_all
from mrdojo.catalog.course import Course
from mrdojo.checks.context import CheckContext
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.settings import settings_for
from mrdojo.classroom.pages.failures import failure_of
from mrdojo.engine.messages import MAX_EVENTS
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.causes import causes_for
from mrdojo.judge.diagnose.experiments import Experiments
from support import check, first_failure, mrdojo, solution_of, write, write_job

slow = pytest.mark.slow

COUNTING = """
def mapper(self, _, line):
    for word in words(line):
        yield word, 1
def reducer(self, word, ones):
    yield word, {total}
"""
DELAYS = """
def mapper(self, _, line):
    try:
        _, airline, _, _, delay = next(csv.reader([line]))
        yield airline, int(delay)
    except:
        pass
def reducer(self, airline, delays):
    delays = list(delays)
    if {condition}:
        yield airline, (len(delays), sum(delays) / {divisor})
"""
CACHE_AND_NO_YIELD = """
def mapper_init(self):
    self.seen = {}
def mapper(self, _, line):
    for word in self.seen.setdefault(line, words(line))[1:]:
        yield word, 1
def reducer(self, word, ones):
    yield word, sum(ones)
"""
WITH_STEPS = """
def steps(self):
    return [MRStep(mapper_init=self.start, mapper=self.count, reducer=self.add)]
def start(self):
    self.found = []
def count(self, _, line):
    self.found += words(line)
def mapper_final(self):
    for word in self.found:
        yield word, 1
def add(self, word, ones):
    yield word, sum(ones)
"""
UNUSED_HELPER = """
def steps(self):
    return [MRStep(mapper=self.count, reducer=self.add)]
def count(self, _, line):
    for word in words(line):
        yield word, 2
def old_count(self, _, line):
    yield line, 1
def add(self, word, ones):
    yield word, sum(ones)
"""
SET_IN_STEP_ONE = """
def steps(self):
    return [MRStep(mapper=self.count), MRStep(reducer=self.add)]
def count(self, _, line):
    self.weight = 1
    for word in words(line):
        yield word, 1
def add(self, word, ones):
    yield word, self.weight * sum(ones)
"""


def failure_in(folder, challenge, body):
    return first_failure(check(challenge, write_job(folder, body, top="import csv\n"))[1])


@slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (COUNTING.format(total="len(ones)"), "values-read-twice"),
        (COUNTING.format(total="len(ones) + 1"), "generator-as-list"),
        (COUNTING.format(total="self.totl"), "unset-attribute"),
        (COUNTING.format(total="open('totals.txt').read()"), "missing-file"),
        (SET_IN_STEP_ONE, "state-between-steps"),
        (WITH_STEPS, "never-called"),
    ],
)
def test_a_confirmed_cause_is_named(body, cause, tmp_path):
    assert failure_in(tmp_path, "word-count", body)["diagnosis"] == cause


@slow
@pytest.mark.parametrize(
    ("challenge", "body"),
    [
        ("word-count", UNUSED_HELPER),
        ("word-count", CACHE_AND_NO_YIELD),
        ("flight-delays", DELAYS.format(condition="sum(delays)", divisor="len(delays)")),
        ("flight-delays", DELAYS.format(condition="True", divisor="(len(delays) + 1)")),
    ],
    ids=["unused helper", "cache", "sum of 0 dropped", "wrong divisor"],
)
def test_a_job_that_only_looks_like_a_known_mistake_is_told_what_differs(challenge, body, tmp_path):
    failure = failure_in(tmp_path, challenge, body)
    assert failure["diagnosis"] is None
    assert failure["difference"] in ("The job gives wrong values", "The job writes no records")


def failure_of_top_words_with(subclass, folder):
    source = solution_of("top-words").partition("\nif __name__")[0] + subclass
    return first_failure(check("top-words", write(folder / "job.py", source))[1])


@slow
def test_tied_records_in_the_wrong_order_are_called_a_tie(tmp_path):
    wrong = """

class Backwards(TopWords):
    def choose(self, key, candidates):
        best = list(super().choose(key, candidates))
        yield from sorted(best, key=lambda record: record[::-1], reverse=True)


if __name__ == "__main__":
    Backwards.run()
"""
    assert failure_of_top_words_with(wrong, tmp_path)["diagnosis"] == "wrong-tie"


@slow
def test_a_mend_by_the_order_of_pickles_is_not_put_down_to_tuples(tmp_path):
    wrong = """
import zlib


class FirstToArrive(TopWords):
    def steps(self):
        first = MRStep(mapper=self.read, reducer=self.add)
        return [first, MRStep(reducer=self.narrow), MRStep(reducer=self.rank)]

    def read(self, _, line):
        yield from ((word, 1) for word in words(line))

    def add(self, word, ones):
        yield zlib.crc32(word.encode()) % 64, (word, sum(ones))

    def narrow(self, bucket, pairs):
        yield from ((None, pair) for pair in self.rank(bucket, pairs))

    def rank(self, _, pairs):
        ranked = sorted(pairs, key=lambda pair: (-pair[1], pair[0][:32], len(pair[0])))
        yield from ranked[: self.options.top]


if __name__ == "__main__":
    FirstToArrive.run()
"""
    assert failure_of_top_words_with(wrong, tmp_path)["diagnosis"] == "wrong-tie"


@slow
def test_the_place_of_a_crash_is_not_read_from_its_message(tmp_path):
    helper = """def give_up(self):\n    raise ValueError('\\n  File "other.py", line 99')\n"""
    job = write_job(tmp_path, COUNTING.format(total="self.give_up()") + helper)
    failure = first_failure(check("word-count", job)[1])
    assert 'File "other.py", line 99' in failure["message"]
    assert failure["file"] == "job.py"
    assert "raise ValueError" in job.read_text().splitlines()[failure["line"] - 1]
    assert [label for label, _ in failure["evidence"]] == ["Input", "Error"]


def test_a_stored_result_without_rows_still_shows_its_message():
    stored = {"name": "test", "title": "a", "level": "correct", "status": "failed"}
    stored["message"] = "Input         0  war\nMissing       war  1"
    fields = {"challenge": "word-count", "score": 0, "max_score": 10, "checks": [stored]}
    result = msgspec.json.decode(json.dumps(fields), type=ChallengeResult)
    [row] = failure_of(result.checks[0], find("word-count"), {}).evidence
    assert row.lines == stored["message"].splitlines()


def test_no_heading_reads_as_a_rule():
    titles = {cause.title for each in find_all() for cause in causes_for(each).values()}
    assert not [title for title in titles if " must " in title or " has to " in title]


WORDS = "import sys\nfor line in sys.stdin:\n    for w in line.split():\n        print({})\n"
FORGETFUL = """import sys
key, total = None, 0
for line in sys.stdin:
    word, count = line.split()
    if word != key:
        if key:
            print(key, total, sep="\\t")
        key, total = word, 0
    total += int(count)
"""
WHOLE = FORGETFUL + 'if key:\n    print(key, total, sep="\\t")\n'
BEST = """import sys
from collections import Counter
for word, n in sorted(Counter(line.strip() for line in sys.stdin).items())[:1]:
    print(word, n, sep="\\t")
"""
STEP_TO_THE_NEXT_KEY = """import sys
keys = sorted({line.split()[0] for line in sys.stdin})
for one, other in zip(keys, keys[1:]):
    print(one, other, sep="\\t")
"""
WITH_TAB = WORDS.format("w, 1, sep='\\t'")
ONE_REDUCER = ("-D", "mapreduce.job.reduces=1")
TEXT = "red kite red\nblue jay\nblue tit and red kite\njay\n"


# It prints the same for a key as for a renamed copy of it, and so loses nothing.
EACH_VALUE = "import sys\nfor line in sorted(sys.stdin):\n    print(line.split()[1])\n"


def on_scripts(command, folder, mapper, reducer, *options):
    for name, text in {"map.py": mapper, "reduce.py": reducer, "in.txt": TEXT}.items():
        write(folder / name, text)
    scripts = ("--mapper", "map.py", "--reducer", "reduce.py")
    return mrdojo(command, *scripts, *options, "in.txt", cwd=folder)


def cause_in(finished):
    return (json.loads(finished.stdout)["fault"] or {}).get("cause")


@slow
@pytest.mark.parametrize(
    ("mapper", "reducer", "options", "cause"),
    [
        (WITH_TAB, FORGETFUL, (), "last-key"),
        (WITH_TAB, FORGETFUL, ONE_REDUCER, "last-key"),
        (WITH_TAB, WHOLE, ONE_REDUCER, None),
        (WITH_TAB, STEP_TO_THE_NEXT_KEY, ONE_REDUCER, None),
        (WITH_TAB, STEP_TO_THE_NEXT_KEY, (), "one-reducer"),
        (WORDS.format("w, len(line)"), WHOLE, (), "no-tab"),
        (WORDS.format("'bird', w"), BEST, (), "one-reducer"),
        (WORDS.format("w[0], w, sep='\\t'"), EACH_VALUE, ONE_REDUCER, None),
    ],
    ids=["last", "last, pinned", "sound", "sound pairs", "pairs", "no tab", "best", "values"],
)
def test_the_causes_of_scripts(mapper, reducer, options, cause, tmp_path):
    assert cause_in(on_scripts("audit", tmp_path, mapper, reducer, "--json", *options)) == cause


@slow
def test_a_crashed_reducer_is_shown_a_line_with_no_tab(tmp_path):
    reducer = WHOLE.replace("line.split()", "line.strip().split('\\t')")
    finished = on_scripts("run", tmp_path, WORDS.format("w, 1"), reducer)
    assert "has no tab before a value:\n  and 1" in finished.stderr


REMEMBERS = """
def mapper_init(self):
    self.number, self.before = 0, ""
def mapper(self, _, line):
    self.number += 1
    {step}
    self.before = line
def reducer(self, key, values):
    yield key, sorted(values)
"""


@slow
@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("yield line, self.number", "line-numbers-restart"),
        ("if self.number > 1: yield line, 1", "header-by-position"),
        ("if self.before: yield self.before, line", "carried-across-lines"),
    ],
)
def test_what_a_mapper_remembers_is_told_apart(step, cause, tmp_path):
    job = write_job(tmp_path, REMEMBERS.format(step=step), base="MRJob")
    assert cause_in(mrdojo("audit", job, write(tmp_path / "in.txt", TEXT), "--json")) == cause


def test_a_run_with_too_many_events_to_note_is_not_used_for_a_diagnosis():
    challenge = find("word-count")
    with closing(CheckContext(settings_for(Course()))) as context:
        judge = context.judge(challenge, challenge.solution)
        few, too_many = (Case.of("war " * count) for count in (3, MAX_EVENTS))
        lab = Experiments(judge, judge.run(few), judge.run(few), None)
        assert all(task.events for task in lab.watch(few, Schedule()).tasks)
        assert not any(task.events for task in lab.watch(too_many, Schedule()).tasks)
