"""`mrdojo audit` finds faults with no model, and raises no false alarm."""

import json
import re
import shlex
from pathlib import Path

import pytest

from audit_jobs import AMOUNTS, COMBINE, ONE_TIE, ROWS, SAMPLES, SUM, TOTAL, job, sales, text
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
from support import mrdojo_in_process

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
    fault = audit(SAMPLES[name]).fault
    assert (fault.cause if fault else None) == SAMPLES[name].cause
    if fault:
        assert sum(len(text.splitlines()) for text in fault.input.values()) <= 6


def test_a_random_job_is_said_to_be_so(audit):
    result = audit(SAMPLES["seeded pick"])
    assert result.is_random
    assert "only crashes" in result.notes[0]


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


def test_a_job_that_crashes_on_a_laptop_cannot_be_audited(tmp_path):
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


def test_the_function_for_pytest_fails_with_the_evidence(tmp_path):
    sample = SAMPLES["awk header by position"]
    sample.save_in(tmp_path)
    mapper, _, reducer = sample.scripts
    with pytest.raises(AssertionError, match=r"(?s)taken for a header.*Cluster +2 map tasks"):
        assert_sound(tmp_path / "sales.csv", mapper=mapper, reducer=reducer, seconds=AMPLE_SECONDS)


def test_the_readme_shows_a_real_finding():
    readme = (CONTENT / "README.md").read_text(encoding="utf-8")
    command, shown = re.search(r"(?s)\$ mrdojo (audit .*?)\n(.*?)```", readme).groups()
    finished = mrdojo_in_process(*shlex.split(command), "--seconds", AMPLE_SECONDS, cwd=CONTENT)
    assert finished.exit_code == 1
    assert finished.stdout.startswith(shown)


@pytest.mark.slow
def test_a_fault_as_json_and_as_a_page(tmp_path, page):  # noqa: F811
    SAMPLES["one tie"].save_in(tmp_path)
    options = "--json", "--html", "fault.html"
    finished = mrdojo_in_process("audit", "job.py", "sales.csv", *options, cwd=tmp_path)
    fault = json.loads(finished.stdout)["fault"]
    assert fault["input"]["sales.csv"].splitlines()[1:] == ONE_TIE[-2:]
    assert fault["laptop_records"] == ['"west"\t[500.0, "o900"]']
    assert fault["cluster_records"] == ['"west"\t[500.0, "o901"]']
    page.goto((tmp_path / "fault.html").as_uri())
    assert "On a cluster" in page.content()
    assert "o901" in page.locator("tr.wrong").first.text_content()
