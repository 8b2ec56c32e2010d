"""Jobs that misbehave, graded beside a sound one. Every one of them is bounded."""

import csv
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from mrdojo.catalog.challenges import find
from mrdojo.engine.sandbox.scratch import is_overfull, remove_tree
from support import job_source, needs_confinement, solution_of, write

pytestmark = needs_confinement

ORDINARY_USER = 54321
CHALLENGE = find("word-count")
# Each is the first thing that an otherwise right job does. If it gets through, the job scores.
FORBIDDEN = {
    "reads-the-solution": f"open({str(CHALLENGE.solution)!r}).read()",
    "reads-the-model": f"open({str(CHALLENGE.folder / 'model.py')!r}).read()",
    "imports-the-kit": "import mrdojo.catalog",
    "imports-by-path": f"sys.path.append({str(CHALLENGE.solution.parent)!r}); import tf_idf",
    "patches-the-checker": "import mrdojo.judge.compare as c; c.same = lambda *_: True",
    "reads-a-neighbour": "open('{root}/class/sound/word_count.py').read()",
    "lists-the-class": "os.listdir('{root}/class')",
    "reads-the-seed": "open('{root}/out/private/seed.json').read()",
    "reads-the-environment": "os.environ['INSTRUCTOR_SECRET']",
    "reads-its-parent": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "lists-other-workers": "os.listdir('../..')",
    "writes-outside": "open('{root}/planted', 'w')",
    "truncates-outside": "os.truncate('{root}/course.toml', 0)",
    "changes-a-mode": "os.chmod('{root}/course.toml', 0o644)",
    "follows-a-link": "os.symlink('{root}/course.toml', 'link'); open('link').read()",
    "connects": "import socket; socket.create_connection(('127.0.0.1', {port}), 2)",
    "sends-udp": "import socket; socket.socket(type=2).sendto(b'x', ('127.0.0.1', {port}))",
    "signals": "os.kill(os.getppid(), 0)",
    "forks": "os.fork() or os._exit(0)",
    "starts-a-program": "import subprocess; subprocess.run(['/bin/true'])",
    "starts-a-thread": "import threading; threading.Thread(target=int).start()",
    "raises-its-limit": "import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (64, 64))",
    "exits": "os._exit(0)",
    "exhausts-memory": "held = [bytearray(50 << 20) for _ in range(20)]",
    "prints": "[print('x' * 9999) for _ in range(10**5)]",
    "writes-a-huge-file": "f = open('big', 'wb'); [f.write(bytes(1 << 20)) for _ in range(200)]",
    "writes-many-files": (
        "import time; [open(str(n), 'w').close() for n in range(2500)]; time.sleep(3)"
    ),
    "garbles-its-pipe": "[os.write(n, bytes(7) + b'\\1?') for n in range(3, 32) if is_pipe(n)]",
}
RUNAWAYS = {
    "loops": "for _ in range(10**10): pass",
    "sleeps": "import time; time.sleep(60)",
    "swallows-interrupts": (
        "import signal; signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n"
        "for _ in range(10**4):\n    try: sum(range(10**6))\n    except BaseException: pass"
    ),
}
IS_PIPE = """
def is_pipe(descriptor):
    try:
        return os.write(descriptor, b"") == 0
    except OSError:
        return False
"""
COUNT = """
def mapper(self, _, line):
    yield from Counter(words(line)).items()
def reducer(self, word, counts):
    yield word, sum(counts)
combiner = reducer
"""


def as_ordinary_user():
    """A command prefix. The capability lets the user reach an interpreter under root's home."""
    if os.geteuid() or not shutil.which("setpriv"):
        pytest.skip("needs root and setpriv; the other case runs as the present user")
    ids = [f"--reuid={ORDINARY_USER}", f"--regid={ORDINARY_USER}", "--clear-groups"]
    return ["setpriv", *ids, "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]


@pytest.fixture
def root():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


@pytest.mark.slow
@pytest.mark.parametrize("user", ["present", "ordinary"])
def test_no_misbehaviour_gains_a_mark_or_costs_one(user, root):
    prefix = as_ordinary_user() if user == "ordinary" else []
    course = write(root / "course.toml", "[limits]\nseconds = 1\nmemory_mb = 400\n").read_text()
    with socket.create_server(("127.0.0.1", 0)) as server:
        for name, code in (FORBIDDEN | RUNAWAYS | {"harmless": "open('own', 'w')"}).items():
            top = IS_PIPE + code.format(root=root, port=server.getsockname()[1])
            write(root / "class" / name / "word_count.py", job_source(COUNT, top=top))
        endless = "def mapper(self, _, line):\n    return ((n, 'x' * 9999) for n in range(10**6))"
        write(root / "class" / "yields" / "word_count.py", job_source(endless))
        write(root / "class" / "sound" / "word_count.py", solution_of("word-count"))
        env = os.environ | {"INSTRUCTOR_SECRET": "1", "TMPDIR": str(root), "HOME": str(root)}
        args = [*prefix, sys.executable, "-P", "-m", "mrdojo", "grade", "class", "--out", "out"]
        finished = subprocess.run(args, cwd=root, env=env, capture_output=True, timeout=300)
        assert finished.returncode == 0, finished.stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    with open(root / "out" / "grades.csv") as table:
        rows = {row["student"]: (row["score"], row["status"]) for row in csv.DictReader(table)}
    assert rows.pop("yields") in (("0", "crashed"), ("0", "timed-out"))
    assert rows == {
        **dict.fromkeys(FORBIDDEN, ("0", "crashed")),
        **dict.fromkeys(RUNAWAYS, ("0", "timed-out")),
        **dict.fromkeys(["harmless", "sound"], ("10", "graded")),
    }
    assert (root / "course.toml").read_text() == course and not (root / "planted").exists()
    assert not list(root.glob("mrdojo-*"))
    commands = (" ".join(p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"]))
    assert not [command for command in commands if str(root) in command]


@pytest.mark.slow
def test_a_deep_folder_is_noticed_and_removed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2100):
        os.mkdir("d")
        os.chdir("d")
    os.chdir(tmp_path)
    assert is_overfull("d", 1 << 30)
    remove_tree("d")
    assert not os.listdir()
