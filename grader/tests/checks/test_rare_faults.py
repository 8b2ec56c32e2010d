"""A challenge meets the lines that its generator seldom makes, with no work by its author."""

import json
from collections import Counter

import pytest

from mrdojo.authoring.new import scaffold
from mrdojo.catalog import prose
from mrdojo.catalog.cases import lines_of
from mrdojo.checks.inherited import MOST_FILES, Checks
from mrdojo.job import tokens, words
from support import CHALLENGES, first_failure, job_source, mrdojo_in_process, write

README = """\
# Sums

```text example.txt
a 1
```

```sh
mrdojo run mine.py example.txt
```

```text output
"a"\t1
```
"""
# One line in 500 has a negative number.
MODEL = """
from collections import Counter
from mrdojo.catalog.cases import Case

def solve(case):
    sums = Counter()
    for _, line in case.documents():
        name, number = line.split()
        sums[name] += int(number)
    return sums

def generate(rng, lines):
    signs = rng.choices(("", "-"), (499, 1), k=lines)
    return Case.of(*(f"{rng.choice('abc')} {sign}{rng.randint(1, 9)}" for sign in signs))
"""
TESTS = """
from mrdojo.checks.inherited import Checks

class TestMine(Checks):
    test_skew = test_shuffle_growth = test_memory_growth = None
    test_time_with_more_lines = test_time_with_more_keys = None
"""
SUMS = """
def mapper(self, _, line):
    name, number = line.split()
    yield name, int(number)
def reducer(self, name, numbers):
    yield name, sum(numbers)
"""
# On 200 lines it runs out of rounds, as a search along a chain would.
OUT_OF_ROUNDS = """
def steps(self):
    loop = repeat(MRStep(mapper=self.wait), while_counter=("rounds", "needed"))
    return [MRStep(mapper=self.read), *loop, MRStep(reducer=self.add_up)]
def read(self, _, line):
    self.increment_counter("rounds", "lines")
    name, number = line.split()
    yield name, int(number)
def wait(self, name, number):
    self.increment_counter("rounds", "lines")
    if self.previous_count("rounds", "lines") >= 200:
        self.increment_counter("rounds", "needed")
    yield name, number
def add_up(self, name, numbers):
    yield name, sum(numbers)
"""


def checked(root, body, model=MODEL):
    scaffold("mine", root, "table")
    folder = root / "challenges" / "mine"
    write(folder / "README.md", README)
    write(folder / "challenge.toml", 'title = "Sums"\norder = 100\ninput = "lines"\nhints = ["?"]')
    write(folder / "model.py", model)
    write(folder / "test_mine.py", TESTS)
    job = write(root / "job.py", job_source(body, top="from mrdojo.job import repeat"))
    finished = mrdojo_in_process("check", "mine", "--job", job, "--json", cwd=root)
    return json.loads(finished.stdout)[0]


def lines_shown(failure):
    return lines_of(failure["counterexample"]["case"]["files"]["input.txt"])


@pytest.mark.slow
def test_a_fault_in_one_line_of_500_costs_correct_and_is_shown_on_that_line(tmp_path):
    failure = first_failure(checked(tmp_path, SUMS.replace("int(number)", "abs(int(number))")))
    [line] = lines_shown(failure)
    assert failure["level"] == "correct" and "-" in line


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        SUMS.replace(
            "yield name, int(number)", "yield name, number if '-' in line else int(number)"
        )
        + "def combiner(self, name, numbers):\n    yield name, sum(map(int, numbers))\n",
        SUMS.replace("sum(numbers)", "sum(n[0] if type(n) is list else n for n in numbers)")
        + "def combiner(self, name, numbers):\n"
        + "    yield from ((name, [n] if n < 0 else n) for n in numbers)\n",
    ],
    ids=["needs its combiner", "cannot combine twice"],
)
def test_a_fault_that_needs_a_rare_line_and_a_hostile_schedule_costs_robust(tmp_path, body):
    result = checked(tmp_path, body)
    assert (result["levels"]["correct"], result["levels"]["robust"]) == (6, 0)
    assert len(lines_shown(first_failure(result))) <= 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "first_line",
    [
        "rng.sample(range(100), lines)",
        "if lines > 100: return Case.of('no number here')",
    ],
    ids=["raises", "is refused by the model"],
)
def test_a_generator_that_fails_on_200_lines_is_asked_for_fewer(tmp_path, first_line):
    model = MODEL.replace("    signs =", f"    {first_line}\n    signs =")
    assert checked(tmp_path / "right", SUMS, model)["score"] == 10
    wrong = SUMS.replace("int(number)", "abs(int(number))")
    assert checked(tmp_path / "wrong", wrong, model)["levels"]["correct"] < 6


@pytest.mark.slow
def test_a_job_is_not_failed_for_the_rounds_that_a_long_input_takes(tmp_path):
    assert checked(tmp_path, OUT_OF_ROUNDS)["score"] == 10


@pytest.mark.slow
@pytest.mark.parametrize(
    "challenge", [each for each in CHALLENGES if each.input_kind.is_prose], ids=lambda c: c.id
)
def test_the_large_inputs_keep_to_the_bounds_in_the_common_rules(challenge):
    module = challenge.module(challenge.tests.stem)
    [tests] = [each for each in Checks.__subclasses__() if each in vars(module).values()]
    for case in [*tests().large_inputs(), challenge.model.real_data()]:
        lines = [line for name, _, line in case.documents_by_file() if not name.endswith(".stop")]
        counts = Counter(word for line in lines for word in words(line))
        assert len(case.files) <= MOST_FILES and len(lines) <= 12_000
        assert max(len(tokens(line)) for line in lines) <= prose.MOST_WORDS_IN_A_LINE
        assert len(counts) <= 35_000 and max(counts.values()) <= 120_000
