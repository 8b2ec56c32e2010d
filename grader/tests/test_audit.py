"""`mrdojo audit` finds faults with no model, and raises no false alarm."""

from pathlib import Path

import pytest

from audit_jobs import SAMPLES
from mrdojo.audit.auditing import Auditor
from mrdojo.audit.trials import HASH_SEEDS
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.runners.scripts import Scripts
from mrdojo.engine.sandbox.pool import WorkerPool

# So that a busy machine changes no result.
AMPLE_SECONDS = 600


@pytest.fixture(scope="module")
def workers():
    with WorkerPool(hash_seeds=HASH_SEEDS) as started:
        yield started


@pytest.fixture
def audit(workers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(sample, seconds=AMPLE_SECONDS):
        sample.save_in(tmp_path)
        args = [arg.format(folder=tmp_path) for arg in sample.args if arg != "--any-order"]
        job = Scripts(*sample.scripts) if sample.scripts else Path("job.py")
        launch = Launch(job, [*sample.inputs, *args])
        return Auditor(launch, "--any-order" in sample.args, seconds).audit_with(workers)

    return run


@pytest.mark.parametrize("name", SAMPLES)
def test_each_job_gets_its_verdict(audit, name):
    fault = audit(SAMPLES[name]).fault
    assert (fault.cause if fault else None) == SAMPLES[name].cause
    if fault:
        assert sum(len(text.splitlines()) for text in fault.input.values()) <= 6
