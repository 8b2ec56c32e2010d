"""A user's own job leaves no process and no file behind, and cannot fill the machine."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from io import BytesIO

import psutil
import pytest

from mrdojo.engine.runners.launch import Launch, run_here
from mrdojo.engine.runners.scripts import Scripts
from support import write, write_job

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

# One child stays with its parent. The other leaves both its parent and its group, as a server does.
START = """\
import os, subprocess, sys, time
def start():
    near = subprocess.Popen(["sleep", "60"])
    away = subprocess.run(
        ["sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!"],
        stdout=subprocess.PIPE, text=True, start_new_session=True,
    )
    with open({pids!r}, "a") as file:
        file.write(f"{{near.pid}} {{away.stdout}}")
    time.sleep({seconds})
"""


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != "zombie"
    return False


def soon(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize("ending", [None, "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("kind", ["script", "job"])
def test_nothing_outlives_a_run(kind, ending, tmp_path):
    pids, temporary = write(tmp_path / "pids", ""), tmp_path / "tmp"
    temporary.mkdir()
    code = START.format(pids=str(pids), seconds=60 if ending else 0)
    write(tmp_path / "in", "a\n")
    write(tmp_path / "map.py", f"{code}sys.stdin.read()\nstart()")
    write_job(tmp_path, "def mapper(self, _, line):\n    yield 1, start()", top=code)
    job = ["job.py"] if kind == "job" else ["--mapper", "map.py", "--reducer", "NONE"]
    with subprocess.Popen(
        [sys.executable, "-m", "mrdojo", "run", *job, "in", "-o", "out"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as run:
        assert soon(pids.read_text)
        if ending == "SIGTERM":
            run.terminate()
        elif ending:  # A closed terminal signals the whole group.
            os.killpg(run.pid, signal.SIGHUP)
        assert run.wait(30) == (128 + getattr(signal, ending) if ending else 0)
    assert not any(is_running(int(pid)) for pid in pids.read_text().split())
    assert [*temporary.iterdir(), *tmp_path.glob(".*.part")] == []


def test_a_scripts_standard_error_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "in", "")
    # It could not write this much to a file.
    write(tmp_path / "noisy.sh", "#!/bin/sh\nulimit -f 8\nhead -c 30000000 /dev/zero >&2\n")
    run = run_here(Launch(Scripts("noisy.sh", None, "NONE"), ["in"]), BytesIO())
    assert not run.failure and run.tasks[0].stderr.endswith("and 29,996,000 more bytes")
