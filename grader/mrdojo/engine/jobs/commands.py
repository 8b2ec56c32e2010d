"""Runs a command as Hadoop Streaming does: lines on its standard input, and lines out."""

import ctypes
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import IO, Any

from mrdojo.engine.jobs.interface import Refusal
from mrdojo.engine.messages import Stage, Step
from mrdojo.engine.shuffle.codec import Printed, lines_of, plain, with_plain_line_ends
from mrdojo.job.files import line_chunks

LAST_ERROR_LINES = 20
_PR_SET_PDEATHSIG = 1
# Two are set for the engine's own workers. The third would make each line a write of its own.
_NOT_PASSED_ON = ("PYTHONSAFEPATH", "SETUPTOOLS_USE_DISTUTILS", "PYTHONUNBUFFERED")


def command_output(step: Step, stage: Stage, chunks: Iterable[bytes]) -> Printed:
    """What the command that is this stage prints for its input."""
    any_status = step.jobconf.get("stream.non.zero.exit.is.failure") == "false"
    return Printed(_through(step.commands[stage], chunks, range(256) if any_status else [0]))


def filtered(step: Step, stage: Stage, chunks: Iterable[bytes]) -> Iterator[list[str]]:
    """The lines that get through a stage's pre-filter. grep exits with 1 if there are none."""
    return _through(["sh", "-c", step.filters[stage]], chunks, [0, 1])


def _through(
    words: list[str], chunks: Iterable[bytes], fine: Collection[int]
) -> Iterator[list[str]]:
    # With files for two of its three streams, the command can never be stuck waiting for us.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.writelines(chunks)
        given.seek(0)
        with _started(words, given, errors) as process:
            for chunk in line_chunks(process.stdout, f"the output of {shlex.join(words)}"):
                yield lines_of(with_plain_line_ends(chunk))
        errors.seek(0)
        if process.returncode not in fine:
            raise _failure(words, process.returncode, errors)
        for line in errors:  # One at a time, since some are counters.
            sys.stderr.buffer.write(line)
            sys.stderr.buffer.flush()


def _started(words: list[str], given: IO[bytes], errors: IO[bytes]) -> Any:
    env = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
    import_paths = filter(None, [os.getcwd(), env.get("PYTHONPATH")])
    env |= {"PYTHONUTF8": "1", "PYTHONPATH": os.pathsep.join(import_paths)}
    try:
        return subprocess.Popen(
            [*_program(words[0]), *words[1:]],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=env,
            preexec_fn=_end_with_the_task if os.name == "posix" else None,
        )
    except OSError as error:
        raise Refusal(
            "usage",
            f"The command `{shlex.join(words)}` cannot be started: {error.strerror}. It must name "
            "a program on the PATH or a script that is there. A script that is not Python needs "
            "LF line ends, and a first line that starts with #!.",
        ) from None


def _program(name: str) -> list[str]:
    """A Python script gets our own Python, so it needs no run bit and may have CRLF line ends."""
    if os.path.isfile(name):
        with open(name, "rb") as file:
            is_python = name.lower().endswith(".py") or re.match(rb"\W*#!.*python", file.read(200))
        return [sys.executable, name] if is_python else [os.path.abspath(name)]
    return [sys.executable if name in ("python", "python3") and not shutil.which(name) else name]


def _end_with_the_task() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A worker ignores Ctrl-C.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _failure(words: list[str], status: int, errors: IO[bytes]) -> Refusal:
    last = deque((line for line in errors if not line.startswith(b"reporter:")), LAST_ERROR_LINES)
    text = b"".join(line[:500] for line in last).decode(errors="replace")
    text = plain(text.replace(os.getcwd() + os.sep, "")).rstrip()
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    frames, _, error = text.rpartition("\n")
    error_type = error.partition(":")[0] if re.match(r"\w+(Error|Exception)\b", error) else ""
    message = f"{error}\nThe command `{shlex.join(words)}` {how}.".lstrip()
    return Refusal("exception", message, traceback=frames, error_type=error_type)
