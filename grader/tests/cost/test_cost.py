"""`mrdojo cost`: a job beside the reference, a group's jobs, and any job on its own input."""

import gzip
import json
import sys
import zipfile
from contextlib import closing

import pytest

from mrdojo.catalog.cases import dataset
from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import course_here
from mrdojo.catalog.gallery import gallery
from mrdojo.checks.context import CheckContext
from mrdojo.checks.settings import settings_for
from mrdojo.cost import words
from mrdojo.cost.comparison import Target, compare_jobs, shipped_jobs
from support import (
    COUNTING,
    WITHOUT_LANDLOCK,
    assert_clear_error,
    command,
    each_challenge,
    mrdojo,
    mrdojo_in_process,
    needs_confinement,
    solution_of,
    write,
    write_job,
)

pytestmark = pytest.mark.slow

USELESS_STEPS = """
def steps(self):
    return [MRStep(mapper=self.read, combiner=self.add, reducer=self.add)] + [
        MRStep(reducer=self.add) for _ in range(2)
    ]
def read(self, _, line):
    for word in words(line):
        yield word, 1
def add(self, word, counts):
    yield word, sum(counts)
"""


def cost(*args, cwd):
    finished = mrdojo_in_process("cost", *args, "--json", cwd=cwd)
    return {record["job"]: record for record in json.loads(finished.stdout)}


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    course = course_here(None, tmp_path_factory.mktemp("empty"))
    with closing(CheckContext(settings_for(course))) as made:
        yield made


@each_challenge
def test_every_scalable_mistake_is_behind_the_reference(challenge, context):
    mistakes = {
        each.path.stem: each.path for each in gallery(challenge) if each.level == "scalable"
    }
    reference = shipped_jobs(challenge)
    *entries, _ = compare_jobs(context, challenge, mistakes | reference).entries
    assert entries and all(entry.is_right for entry in entries)
    # Some show only at a size that no laptop can run.
    if level := {entry.name: mistakes[entry.name] for entry in entries if not entry.gap}:
        target = Target(800 * 10**9)
        *entries, other = compare_jobs(context, challenge, level | reference, target).entries
        assert [e.name for e in entries if not words.is_behind(e.forecast, other.forecast)] == []


def test_useless_steps_pass_with_a_remark_and_cost_names_them(tmp_path):
    write_job(tmp_path, USELESS_STEPS, "word_count.py")
    checked = mrdojo("check", "word-count", cwd=tmp_path)
    assert checked.returncode == 0
    assert ": 3 steps and a shuffle of 359 kB; the reference has 1 step" in checked.stdout

    shown = mrdojo_in_process("cost", "word-count", "-o", "cost.svg", cwd=tmp_path)
    assert shown.exit_code == 0
    assert "Your job runs 3 steps, and the reference 1." in shown.stdout
    assert "yield" not in shown.stdout  # The reference's code stays unseen.
    assert "Written between steps" in (tmp_path / "cost.svg").read_text(encoding="utf-8")


def test_a_groups_files_and_zips_are_compared_in_one_table(tmp_path):
    group = tmp_path / "group"
    write(group / "a.py", solution_of("word-count", "from mrdojo.job import", "from kit import"))
    write(group / "kit.py", "from mrdojo.job import *\n")
    write_job(group, "def mapper(self, _, line):\n    yield 1 / 0, 1", "\x1b[2Jb.py")
    write(group / "notes.txt", "not a job")
    with zipfile.ZipFile(group / "c.zip", "w") as zipped:
        plain = write_job(tmp_path, COUNTING).read_text()
        zipped.writestr("challenges/word_count/word_count.py", plain)
    with zipfile.ZipFile(group / "d.zip", "w") as zipped:
        zipped.writestr("challenges/top_words/top_words.py", solution_of("top-words"))

    shown = mrdojo_in_process(
        "cost", "word-count", "--job", "group", "--alternatives", "--unconfined", cwd=tmp_path
    )
    text = " ".join(shown.stdout.split())
    assert shown.exit_code == 1 and "\x1b" not in text
    assert "a.py is not clearly behind" in text
    assert "b.py fails, so it has no figures" in text and "ZeroDivisionError" in text
    assert "c.zip shuffles 135,596 records, and the reference 16,615" in text
    assert "d.zip is left out: it holds no work on word-count" in text
    assert "kit.py is left out: another job here uses it" in text
    assert "design: " in text


@needs_confinement
def test_another_persons_job_is_confined(tmp_path):
    secret = write(tmp_path / "secret.txt", "x")
    body = f"def mapper(self, _, line):\n    yield open({str(secret)!r}).read(), 1"
    job = write_job(tmp_path / "group", body)
    assert "PermissionError" in cost("word-count", "--job", job, cwd=tmp_path)[str(job)]["error"]


@needs_confinement
def test_where_nothing_can_be_confined_another_persons_job_needs_leave_to_run(tmp_path):
    mark = tmp_path / "it ran"
    job = write_job(tmp_path / "group", f"def mapper(self, _, line):\n    open({str(mark)!r}, 'w')")
    words = [*WITHOUT_LANDLOCK, sys.executable, "-m", "mrdojo", "cost", "word-count", "--job", job]
    refused = command(*words, cwd=tmp_path)
    assert refused.returncode == 2 and "add --unconfined" in refused.stderr
    assert not mark.exists()
    command(*words, "--unconfined", cwd=tmp_path)
    assert mark.exists()


def test_any_job_has_the_figures_of_its_challenge_however_its_input_is_packed(tmp_path):
    job = str(find("inverted-index").solution)
    text = dataset("inaugural")[:60_000].encode()
    write(tmp_path / "plain.txt", text)
    write(tmp_path / "packed.txt.gz", gzip.compress(text))
    plain, packed = (cost(job, name, cwd=tmp_path)[job] for name in ("plain.txt", "packed.txt.gz"))
    summary = mrdojo("run", job, "plain.txt", cwd=tmp_path).stderr
    assert f"{plain['shuffled_bytes']:,}" in summary
    assert plain["shuffled_bytes"] == packed["shuffled_bytes"]
    assert (plain["steps"], plain["written_bytes"], plain["splits"]) == (1, 0, 4)
    assert plain["cpu_seconds"] > 0 and plain["memory_bytes"] > 0 and "forecast" not in plain


def test_scripts_have_a_cost_and_a_forecast_but_no_figure_for_memory(tmp_path):
    write(tmp_path / "input.txt", "".join(f"{n % 50}\t{n}\n" for n in range(5000)))
    scripts = "--mapper", "cat", "--reducer", "cat"
    [record] = cost(*scripts, "input.txt", "--size", "1gb", cwd=tmp_path).values()
    assert record["shuffled_bytes"] == (tmp_path / "input.txt").stat().st_size
    assert record["memory_bytes"] is None and record["forecast"]["out_of_memory"] == "unknown"
    assert record["forecast"]["shuffled_bytes"] == pytest.approx(1e9, rel=0.05)


def test_a_forecast_prints_its_assumptions_and_draws_its_picture(tmp_path):
    job = write_job(tmp_path, COUNTING.replace("yield word, 1", "yield None, 1"))
    write(tmp_path / "input.txt", dataset("inaugural")[:60_000])
    args = "--size", "800GB", "--machines", 50, "--assume", "cores=8", "-o", "forecast.svg"
    text = " ".join(mrdojo_in_process("cost", job, "input.txt", *args, cwd=tmp_path).stdout.split())
    assert "An estimate for 800 GB on 50 machines" in text and "cores=8" in text
    assert "The limit is a straggler" in text and "the reducers of step 1" in text
    picture = (tmp_path / "forecast.svg").read_text(encoding="utf-8")
    assert "Time against machines" in picture and "400 cores" in picture


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["word-count"], "no such job file"),
        (["word-count", "--job", "nowhere", "--unconfined"], "nowhere: no such file or folder"),
        (["word-count", "--size", "lots"], "is not a size"),
        (["word-count", "--machines", "3"], "Give its --size too"),
        (["word-count", "--size", "1GB", "--machines", "0"], "from 1 to 100,000 machines"),
        (["word-count", "-o", "job.py"], "must end in .png"),
        (["word-count", "input.txt"], "mrdojo cost JOB.py INPUT"),
        (["job.py", "missing.txt"], "missing.txt"),
    ],
)
def test_bad_arguments_get_a_clear_error(args, message, tmp_path):
    write_job(tmp_path, COUNTING)
    assert_clear_error(mrdojo("cost", *args, cwd=tmp_path), message)


def test_too_little_input_has_a_cost_and_says_why_it_has_no_forecast(tmp_path):
    write_job(tmp_path, COUNTING)
    write(tmp_path / "input.txt", "war and peace\n")
    record = cost("job.py", "input.txt", "--size", "1GB", cwd=tmp_path)["job.py"]
    assert record["shuffled_records"] == 3 and "it takes 16 kB" in record["error"]
