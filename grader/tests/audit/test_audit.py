"""`mrdojo audit` finds faults with no model, and raises no false alarm."""

import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from audit_jobs import (
    AMOUNTS,
    COMBINE,
    MAP,
    ONE_TIE,
    PICKLES,
    RANDOM,
    RATES,
    ROUNDED,
    ROWS,
    SAMPLES,
    SUM,
    TOTAL,
    WITH_RATE,
    job,
    python_scripts,
    sales,
    scripts,
    text,
)
from browser import page  # noqa: F401
from mrdojo.audit import assert_sound
from mrdojo.audit.auditor import Auditor
from mrdojo.audit.options import Options
from mrdojo.audit.search import HASH_SEEDS
from mrdojo.catalog import CONTENT
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.runners.scripts import Scripts
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.errors import UserError
from support import (
    WITHOUT_LANDLOCK,
    command,
    job_source,
    mrdojo_in_process,
    needs_confinement,
    write,
)

pytestmark = pytest.mark.slow

# So that a busy machine changes no result.
AMPLE_SECONDS = 600
FEW = {"sales.csv": text(sales(5))}


@pytest.fixture(scope="module")
def workers():
    with WorkerPool(hash_seeds=HASH_SEEDS) as started:
        yield started


@pytest.fixture
def audit(workers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(sample, seconds=AMPLE_SECONDS, **options):
        sample.save_in(tmp_path)
        args = [arg.format(folder=tmp_path) for arg in sample.args if arg != "--any-order"]
        job = Scripts(*sample.scripts) if sample.scripts else Path("job.py")
        launch = Launch(job, [*sample.inputs, *args])
        chosen = Options("--any-order" in sample.args, seconds=seconds, **options)
        return Auditor(launch, chosen).audit_with(workers)

    return run


@pytest.mark.parametrize("name", SAMPLES)
def test_each_job_gets_its_verdict(audit, name):
    sample = SAMPLES[name]
    result = audit(sample)
    assert not result.no_verdict
    assert (result.fault.cause if result.fault else None) == sample.cause
    if result.fault:
        assert sum(len(text.splitlines()) for text in result.fault.input.values()) <= 6
        for file, shown in result.fault.input.items():
            assert Counter(shown.splitlines()) <= Counter(sample.inputs[file].splitlines())


@pytest.mark.parametrize("name", RANDOM)
def test_a_random_job_gets_no_verdict(audit, name):
    result = audit(RANDOM[name])
    assert result.is_random
    assert not result.fault
    assert result.no_verdict.rows


def test_a_job_that_writes_nothing_is_shown_what_it_printed(tmp_path):
    scripts(None).save_in(tmp_path)
    mapper = "sh -c 'cat > /dev/null; ls lost.py | cat'"
    words = "--mapper", mapper, "--reducer", "cat", "sales.csv"
    finished = mrdojo_in_process("audit", *words, cwd=tmp_path)
    assert finished.exit_code == 2
    assert re.search(r"(?s)no records in any run.*It printed +ls: .*lost.py", finished.stdout)
    with pytest.raises(UserError, match="no records"):
        assert_sound(tmp_path / "sales.csv", mapper=mapper, reducer="wc -l")
    with pytest.raises(UserError, match="(?s)earlier task printed.*lost.py"):
        assert_sound(tmp_path / "sales.csv", mapper=mapper, reducer="grep north")


def test_a_filter_is_also_tried_on_the_lines_that_it_keeps(audit):
    rare = ROWS.replace('order != "order"', 'order in ("o301", "o702")').format("region, 1")
    result = audit(job(None, rare, TOTAL, inputs={"sales.csv": text(sales(1000))}))
    assert not (result.fault or result.no_verdict)
    assert result.tried[-1].lines == 3  # the header, and the two orders


def test_pickles_that_differ_are_no_fault(audit):
    result = audit(PICKLES)
    assert not result.fault
    assert "pickles" in result.no_verdict.reason


@pytest.mark.parametrize("name", ROUNDED)
def test_a_small_difference_suggests_a_tolerance(audit, name):
    assert "--tolerance" in audit(ROUNDED[name]).notes[0]
    assert not audit(ROUNDED[name], tolerance=1e-3).fault


def test_order_is_compared_only_when_asked_for(audit):
    unpinned = job(None, AMOUNTS, TOTAL)
    result = audit(unpinned)
    assert not result.fault
    assert "--in-order" in result.notes[0]
    assert audit(unpinned, in_order=True).fault.cause == "record-order"
    pinned = audit(
        job(None, "JOBCONF = {'mapreduce.job.reduces': 1}", AMOUNTS, TOTAL), in_order=True
    )
    assert not (pinned.fault or pinned.notes)


def test_only_schedules_that_the_job_leaves_room_for_are_listed(audit):
    def listed(*settings):
        return [tried.schedule for tried in audit(job(None, *settings, AMOUNTS, TOTAL)).tried]

    assert any("reducers" in schedule for schedule in listed())
    pinned = listed("JOBCONF = {'mapreduce.job.reduces': 1}")
    assert pinned
    assert not any("reducers" in schedule for schedule in pinned)


def test_an_idle_reducers_crash_does_not_hide_a_wrong_answer(audit):
    dearest = "awk '$2 > most { most = $2 } END { if (!NR) exit 1; print most }'"
    result = audit(scripts(None, reducer=dearest))
    assert not result.fault.error
    assert len(result.fault.cluster_records) == 2
    [other] = result.other_faults
    assert other.cause == "idle-reducer"
    assert "exited with status 1" in other.error


def test_the_laptops_records_are_what_python_prints(audit, tmp_path):
    last_letters = """
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1
    def combiner(self, word, counts):
        yield word[-1], sum(counts)
    """
    fault = audit(job(None, last_letters, TOTAL, inputs={"in.txt": "ax by cx\n"})).fault
    (tmp_path / "shown.txt").write_text(fault.input["in.txt"])
    printed = subprocess.check_output([sys.executable, "job.py", "-q", "shown.txt"], text=True)
    assert fault.laptop_records == sorted(printed.splitlines()) != fault.first_records


def test_a_full_path_in_the_code_is_pointed_out(audit, tmp_path):
    path = str(tmp_path / "rates.txt")
    result = audit(job(None, WITH_RATE.format(repr(path)), TOTAL, files=RATES, inputs=FEW))
    assert any(path in note for note in result.notes)


@pytest.mark.parametrize("is_script", [False, True])
def test_a_task_that_holds_too_much_memory_is_stopped(audit, is_script):
    hoard = "import time\ndef hoard():\n    held = b'x' * (300 << 20)\n    time.sleep(20)\n"
    sample = job(None, AMOUNTS, SUM.format("hoard()"), top=hoard)
    if is_script:
        sample = python_scripts(None, f"{hoard}hoard()\n{MAP}")
    with pytest.raises(UserError, match="more than 200 MB of memory"):
        audit(sample, seconds=60, memory=200)


def test_waste_is_advice_with_figures(audit):
    funnel = job(
        None,
        ROWS.format("None, order"),
        """
        def reducer(self, _, orders):
            seen = []
            for order in orders:
                seen.append(order * 20)
            yield "orders", len(seen)
        """,
        inputs={"sales.csv": text(sales(2000))},
    )
    result = audit(funnel)
    assert not result.fault
    figures = {advice.cause: advice.figures for advice in result.advice}
    assert re.match(r"Step 1 shuffles 2,000 records .* all under the key null", figures["one-key"])
    assert "2,000 records" in figures["no-local-aggregation"]
    assert "a reduce task of step 1" in figures["holds-its-input"]


def test_a_hot_key_is_named(audit):
    mapper = ROWS.format("order if float(amount) < 30 else 'dear', 1")
    result = audit(job(None, mapper, TOTAL, inputs={"sales.csv": text(sales(2000))}))
    [hot] = [advice for advice in result.advice if advice.cause == "one-key"]
    assert re.search(r'The key "dear" has \d\d% of that', hot.figures)


def test_a_job_that_never_ends_is_stopped_at_the_time_limit(audit):
    with pytest.raises(UserError, match="1 seconds ran out"):
        audit(job(None, AMOUNTS, SUM.format("sum(iter(int, 1))")), seconds=1)


def test_a_job_that_always_crashes_cannot_be_audited(tmp_path):
    job(None, AMOUNTS, SUM.format("1 / 0"), COMBINE.format("0")).save_in(tmp_path)
    finished = mrdojo_in_process("audit", "job.py", "sales.csv", cwd=tmp_path)
    assert finished.exit_code == 2
    assert 'File "job.py", line' in finished.stderr
    assert "ZeroDivisionError" in finished.stderr


def test_a_sound_job_is_told_what_was_tried(tmp_path):
    SAMPLES["set as a list"].save_in(tmp_path)
    finished = mrdojo_in_process("audit", "job.py", "sales.csv", "--any-order", cwd=tmp_path)
    assert finished.exit_code == 0
    assert "301 lines  7 map tasks; 3 reducers" in finished.stdout
    assert "no proof" in finished.stdout


def test_no_run_changes_the_users_files(audit, tmp_path):
    logging = AMOUNTS + "    open('log.txt', 'w').write('overwritten')"
    assert not audit(job(None, logging, TOTAL, files={"log.txt": "mine"}, inputs=FEW)).fault
    assert (tmp_path / "log.txt").read_text() == "mine"


def audit_command(tmp_path, landlock, *words):
    prefix = [] if landlock else WITHOUT_LANDLOCK
    audit = sys.executable, "-m", "mrdojo", "audit", "--seconds", AMPLE_SECONDS
    return command(*prefix, *audit, *words, write(tmp_path / "lines.txt", "a\nb\n"), cwd=tmp_path)


@needs_confinement
@pytest.mark.parametrize("landlock", [True, False])
@pytest.mark.parametrize(
    ("words", "change"),
    [
        (["job.py"], "open(REPORT, 'w').write('scraps')"),
        (["job.py"], "shutil.rmtree(os.path.dirname(REPORT))"),
        (["--mapper", "map.py", "--reducer", "cat"], "os.remove(REPORT)"),
        (
            ["--mapper", "python3 map.py", "--reducer", "cat", "--files", "map.py"],
            "open(REPORT, 'a').write('scraps')",
        ),
    ],
)
def test_a_job_cannot_change_a_file_of_its_own(tmp_path, words, change, landlock):
    report = write(tmp_path / "results" / "report.txt", "the real results")
    top = f"import os, shutil, sys\nREPORT = {str(report)!r}\n"
    mapper = f"def mapper(self, _, line): yield line, {change}"
    write(tmp_path / "job.py", job_source(mapper, "MRJob", top))
    write(tmp_path / "map.py", f"{top}for line in sys.stdin: print({change})")
    finished = audit_command(tmp_path, landlock, *words)
    assert finished.returncode == 2 and "change no file of yours" in finished.stderr
    assert report.read_text() == "the real results"


@needs_confinement
@pytest.mark.parametrize("landlock", [True, False])
def test_a_job_has_its_temporary_files_but_cannot_write_after_its_run(tmp_path, landlock):
    report = write(tmp_path / "report.txt", "the real results")
    body = """
    def mapper(self, _, line):
        with tempfile.TemporaryDirectory() as folder, open(f"{folder}/notes", "w") as notes:
            yield "first", [line, notes.write(line)]
    def reducer(self, key, lines):
        yield key, next(lines)
    """
    afterwards = f"""\
    if len(sys.argv) > 1 and not any(arg.startswith("--") for arg in sys.argv):
        try:
            open({str(report)!r}, "w")
        except PermissionError:
            print('"refused"\\t1')
"""
    top = "import sqlite3, tempfile\nsqlite3.connect(':memory:').close()"
    write(tmp_path / "job.py", job_source(body, "MRJob", top) + afterwards)
    finished = audit_command(tmp_path, landlock, "job.py")
    assert finished.returncode == 1 and "refused" in finished.stdout, finished.stderr
    assert report.read_text() == "the real results"


def test_the_function_for_pytest_fails_with_the_evidence(tmp_path):
    sample = SAMPLES["awk header by position"]
    sample.save_in(tmp_path)
    mapper, _, reducer = sample.scripts
    with pytest.raises(AssertionError, match=r"(?s)skips the first.*Second run +2 map tasks"):
        assert_sound(tmp_path / "sales.csv", mapper=mapper, reducer=reducer, seconds=AMPLE_SECONDS)


def test_the_readme_shows_a_real_finding():
    readme = (CONTENT / "README.md").read_text(encoding="utf-8")
    command, shown = re.search(r"(?s)\$ mrdojo (audit .*?)\n(.*?)```", readme).groups()
    finished = mrdojo_in_process(*shlex.split(command), "--seconds", AMPLE_SECONDS, cwd=CONTENT)
    assert finished.exit_code == 1
    assert finished.stdout.startswith(shown)


def test_a_fault_as_json_and_as_a_page(tmp_path, page):  # noqa: F811
    SAMPLES["one tie"].save_in(tmp_path)
    options = "--json", "--html", "fault.html"
    finished = mrdojo_in_process("audit", "job.py", "sales.csv", *options, cwd=tmp_path)
    fault = json.loads(finished.stdout)["fault"]
    assert fault["input"]["sales.csv"].splitlines()[1:] == ONE_TIE[-2:]
    assert fault["first_records"] == ['"west"\t[500.0, "o900"]']
    assert fault["cluster_records"] == ['"west"\t[500.0, "o901"]']
    page.goto((tmp_path / "fault.html").as_uri())
    assert "Second gives" in page.content()
    assert "o901" in page.locator("tr.differs").first.text_content()
