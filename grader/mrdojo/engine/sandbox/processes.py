"""Starts and ends worker processes: by fork where there is one, otherwise by a new interpreter."""

import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

import msgspec

from mrdojo.engine.messages import Rules
from mrdojo.engine.sandbox.pipes import LOAD_DECODER
from mrdojo.engine.sandbox.scratch import remove_tree

# Started without site-packages, an interpreter shows which paths are the standard library's.
_BOOT = (
    "import sys; standard = sys.path[:]; sys.path[:0] = sys.argv[4:]; import site; site.main(); "
    "from mrdojo.engine.sandbox.worker import main; main(standard)"
)
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "__PYVENV_LAUNCHER__")


class EngineError(OSError):
    """A fault of the kit or the machine, never of the job."""


@dataclass
class Process:
    pid: int
    requests: BufferedIOBase
    replies: BufferedIOBase
    scratch: str
    kill_and_wait: Callable[[], int]

    def cpu_seconds(self) -> float:
        """Read from outside, so that the job has no say in it."""
        if sys.platform == "linux":
            return time.clock_gettime(~self.pid << 3 | 2)  # That process's CPU clock.
        import psutil

        try:
            process = psutil.Process(self.pid)
            # In a Windows virtual environment, python.exe is a launcher for the real one.
            return sum(sum(p.cpu_times()[:2]) for p in [process, *process.children()])
        except psutil.Error as error:
            raise ProcessLookupError from error

    def end(self) -> int:
        """End the process and clear up after it. Returns its exit status."""
        status = self.kill_and_wait()
        for stream in (self.requests, self.replies):
            with suppress(OSError):
                stream.close()
        remove_tree(self.scratch)
        return status


def can_fork() -> bool:
    return hasattr(os, "fork") and not os.environ.get("MRDOJO_NO_FORK")


class Launcher:
    """Makes the workers that have one hash seed."""

    def __init__(self, root: Path, rules: Rules | None, hash_seed: int) -> None:
        self.rules, self.hash_seed = rules, hash_seed
        self.root = tempfile.mkdtemp(dir=root)
        self.log = Path(f"{self.root}.log")
        self.lock = threading.Lock()
        self.has_decoder = False
        self.template: subprocess.Popen[bytes] | None = None
        if can_fork():
            self.control, theirs = socket.socketpair()
            with theirs:
                self.template = self._interpreter("template", self.root, theirs, subprocess.DEVNULL)

    def load_decoder(self) -> None:
        """Start each further worker with what `read_lines` needs, so that no task pays for it."""
        if self.template and not self.has_decoder:
            self._ask(LOAD_DECODER, [])
        self.has_decoder = True

    def launch(self) -> Process:
        scratch = tempfile.mkdtemp(dir=self.root)
        if not self.template:
            mode = "worker with decoder" if self.has_decoder else "worker"
            child = self._interpreter(mode, scratch, subprocess.PIPE, subprocess.PIPE)
            pipes = cast(tuple[BufferedIOBase, BufferedIOBase], (child.stdin, child.stdout))
            return Process(child.pid, *pipes, scratch, lambda: _kill_and_wait(child))
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            pid = self._ask(os.fsencode(scratch), [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        pipes = open(requests, "wb"), open(replies, "rb")  # noqa: SIM115
        return Process(pid, *pipes, scratch, lambda: self._ask(b"%d" % pid, []))

    def close(self) -> None:
        if self.template:
            with suppress(OSError):
                self.control.shutdown(socket.SHUT_RDWR)
            self.control.close()
            self.template.wait()

    def failure(self) -> EngineError:
        log = self.log.read_text(errors="replace").strip() if self.log.exists() else ""
        return EngineError(f"a worker process could not start: {log[-1000:] or 'no reason given'}")

    def _ask(self, message: bytes, pipes: list[int]) -> int:
        with self.lock:
            try:
                if pipes:
                    socket.send_fds(self.control, [message], pipes)
                else:
                    self.control.sendall(message)
                return int(self.control.recv(32))
            except (OSError, ValueError):
                raise self.failure() from None

    def _interpreter(
        self, mode: str, folder: str, stdin: Any, stdout: int
    ) -> subprocess.Popen[bytes]:
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        if self.rules:
            env |= {"PYTHONUSERBASE": site.getuserbase(), "OMP_NUM_THREADS": "1"}
        else:
            env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        # setuptools' stand-in for distutils would double the time that mrjob takes to import.
        env |= {"PYTHONHASHSEED": str(self.hash_seed), "SETUPTOOLS_USE_DISTUTILS": "stdlib"}
        extra_paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        command = [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOT, mode, folder]
        command += [msgspec.json.encode(self.rules).decode(), *map(os.path.abspath, extra_paths)]
        with open(self.log, "ab") as log:
            return subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=log, cwd=folder, env=env
            )


def _kill_and_wait(child: subprocess.Popen[bytes]) -> int:
    child.kill()
    return child.wait()
