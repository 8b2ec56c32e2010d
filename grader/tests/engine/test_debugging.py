"""`mrdojo run` as an aid to debugging: breakpoints, hints and output on a terminal."""

import os
import select
import shlex
import sys

import pytest

from support import assert_clear_error, lines_of, mrdojo, write, write_job

STOPPING = """
def mapper(self, _, line):
    {mapper}
    self.increment_counter("seen", "lines")
    yield line, 1
def combiner(self, line, counts):
    {combiner}
    yield line, sum(counts)
def reducer(self, line, counts):
    {reducer}
    yield line, sum(counts)
"""


def stopping_job(folder, mapper="pass", combiner="pass", reducer="pass"):
    return write_job(folder, STOPPING.format(mapper=mapper, combiner=combiner, reducer=reducer))


def on_a_terminal(command, answers):
    """All that a shell command shows, when each prompt gets the next answer."""
    pty = pytest.importorskip("pty")
    pid, terminal = pty.fork()
    if not pid:
        os.execv("/bin/sh", ["sh", "-c", command])
    shown, answered = b"", 0
    try:
        while select.select([terminal], [], [], 60)[0] and (more := os.read(terminal, 4096)):
            shown += more
            if shown.count(b"(Pdb) ") > answered:
                os.write(terminal, f"{answers[answered]}\n".encode())
                answered += 1
    except OSError:
        pass  # This is how Linux says that the command has ended.
    finally:
        os.close(terminal)
        os.waitpid(pid, 0)
    return shown.decode()


def test_a_prompt_on_a_terminal_although_the_input_is_piped(tmp_path):
    job = stopping_job(tmp_path, reducer="breakpoint()")
    run = shlex.join([sys.executable, "-P", "-m", "mrdojo", "run", str(job)])
    shown = on_a_terminal(f"printf 'café\\033\\n' | {run}", ["p len(line) * 111", "c"])
    assert "555" in shown and "seen: lines" in shown
    assert '"café\\u001b"\t1' in shown


@pytest.mark.slow
def test_each_stage_may_stop_and_the_prompt_stays_out_of_the_output(tmp_path):
    job = stopping_job(tmp_path, "breakpoint()", "import pdb; pdb.set_trace()", "breakpoint()")
    answers = "p line * 2\nc\np line * 3\nc\np line * 4\nc\n"
    finished = mrdojo("run", job, write(tmp_path / "in", "é\n"), stdin=answers)
    assert lines_of(finished) == ['"\\u00e9"\t1']
    assert all(f"'{'é' * times}'" in finished.stderr for times in (2, 3, 4))


@pytest.mark.slow
def test_quitting_the_debugger_keeps_the_old_output(tmp_path):
    job, output = stopping_job(tmp_path, "breakpoint()"), write(tmp_path / "out", "old")
    finished = mrdojo("run", job, write(tmp_path / "in", "a\n"), "-o", output, stdin="q\n")
    assert finished.returncode == 1 and "Traceback" not in finished.stderr
    assert "Take the breakpoint out" not in finished.stderr and output.read_text() == "old"


@pytest.mark.slow
def test_an_editors_debugger_finds_the_tasks_in_its_process(tmp_path):
    job = write_job(tmp_path, "def mapper(self, _, line):\n    yield line, os.getppid()")
    assert lines_of(mrdojo("run", "--in-process", job, stdin="a\n")) == [f'"a"\t{os.getpid()}']


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement, hint",
    [("open('side.txt')", "FILES"), ("import absent_module", None)],
)
def test_a_crash_gets_the_hint_that_check_has_unless_that_is_about_grading(
    tmp_path, statement, hint
):
    write(tmp_path / "side.txt", "")
    finished = mrdojo("run", stopping_job(tmp_path, statement), stdin="a\n", cwd=tmp_path)
    assert_clear_error(finished, "In the mapper of step 1", hint or "absent_module")
    assert ("To mend it" in finished.stderr) == bool(hint)
