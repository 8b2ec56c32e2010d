"""Starts and ends worker processes: by fork where there is one, otherwise by a new interpreter.

This imports little, so that `mrdojo run` can start a template before it imports the engine.
"""

import json
import os
import re
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from mrdojo.engine.sandbox.scratch import remove_tree

if TYPE_CHECKING:
    import psutil

    from mrdojo.engine.messages import Rules

HASH_SEEDS = (1, 2)
LOAD_DECODER = b"load the decoder"  # asked of a template process
_BOOT = """
import gc, sys
gc.disable()
# Started without site-packages, an interpreter shows which paths are the standard library's.
standard = sys.path[:]
sys.path[:0] = sys.argv[5:]
import site
site.main()
from mrdojo.engine.sandbox.imports import without_packages
with without_packages(["yaml"]):  # It is slow to import, and only for mrjob's own runners.
    import mrjob.conf
from mrdojo.engine.sandbox.worker import main
main(standard)
"""
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "__PYVENV_LAUNCHER__")


class MachineError(OSError):
    """A fault of the machine, never of the job."""


@dataclass
class Process:
    """A worker. Its time and memory are read from outside, so that the job has no say in them."""

    pid: int
    requests: BufferedIOBase
    replies: BufferedIOBase
    scratch: str
    kill_and_wait: Callable[[], int]
    has_children: bool = False  # It may have some, that is. Looking for them takes time.

    def cpu_seconds(self) -> float:
        if sys.platform != "linux":
            return sum(self._read(lambda process: sum(process.cpu_times()[:2])))
        try:
            # Python has no clock_getcpuclockid, so this makes the id as the C library does.
            clock = (~self.pid << 3) | 2
            return time.clock_gettime(clock)
        except OSError:
            return 0

    def peak_memory(self) -> int:
        """The most bytes that the process has held, or where that is not kept, what it holds."""
        if sys.platform != "linux":
            sizes = self._read(lambda process: process.memory_info())
            return sum(getattr(size, "peak_wset", size.rss) for size in sizes)
        with suppress(OSError):
            status = Path(f"/proc/{self.pid}/status").read_bytes()
            if peak := re.search(rb"\nVmHWM:\s*(\d+) kB", status):
                return int(peak[1]) << 10
        return 0

    def status(self) -> str:
        """psutil's name for what the process is doing, such as "sleeping"."""
        statuses = self._read(lambda process: process.status())
        return statuses[-1] if statuses else "zombie"

    def wait_a_moment(self) -> None:
        """Give a process that has closed its pipe the time to end by itself."""
        for _ in range(1000):
            if self.status() == "zombie":
                return
            time.sleep(0.005)
        self.signal("SIGUSR1")  # Not a signal that could be taken for one from outside.

    def signal(self, name: str) -> None:
        with suppress(OSError):
            os.kill(self.pid, getattr(signal, name, signal.SIGTERM))

    def kill(self) -> None:
        """End it at once, with every process that the job has started."""
        children = self._children()
        self.signal("SIGKILL")
        for child in children:
            with suppress(Exception):  # It has ended by itself.
                child.kill()

    def _children(self) -> "list[psutil.Process]":
        if not self.has_children:
            return []
        found = self._read(lambda process: process.children(recursive=True))
        return [child for children in found[:1] for child in children]

    def _read(self, figure_of: "Callable[[psutil.Process], Any]") -> list[Any]:
        """A figure for each process that makes up this worker. There are none once it has gone."""
        import psutil

        try:
            process = psutil.Process(self.pid)
            # In a Windows virtual environment, python.exe is a launcher for the real one.
            parts = [process, *process.children()] if psutil.WINDOWS else [process]
            return [figure_of(part) for part in parts]
        except psutil.Error:
            return []

    def end(self) -> int:
        """End the process and clear up after it. Returns its exit status."""
        if self.has_children:
            self.kill()
        status = self.kill_and_wait()
        for stream in (self.requests, self.replies):
            with suppress(OSError):
                stream.close()
        remove_tree(self.scratch)
        return status


def can_fork() -> bool:
    return hasattr(os, "fork") and not os.environ.get("MRDOJO_NO_FORK")


class Launcher:
    """Makes the workers that have one hash seed, and what one dialect needs."""

    def __init__(self, root: Path, rules: "Rules | None", hash_seed: int, dialect: str) -> None:
        self.rules, self.hash_seed, self.dialect = rules, hash_seed, dialect
        self.idle: list[Process] = []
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

    def failure(self) -> MachineError:
        log = self.log.read_text(errors="replace").strip() if self.log.exists() else ""
        return MachineError(f"a worker process could not start: {log[-1000:] or 'no reason given'}")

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
        command += [json.dumps(self.rules and asdict(self.rules)), self.dialect]
        command += map(os.path.abspath, extra_paths)
        with open(self.log, "ab") as log:
            return subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=log, cwd=folder, env=env
            )


def new_folder(parent: Path | None = None) -> Path:
    """A folder for all the workers of one pool."""
    return Path(tempfile.mkdtemp(prefix="mrdojo-", dir=parent)).resolve()


@contextmanager
def head_start() -> Iterator[Launcher]:
    """The first launcher for a user's own job. It gets ready while the command is still busy."""
    folder = new_folder()
    try:
        with closing(Launcher(folder, None, HASH_SEEDS[0], "mrjob")) as launcher:
            yield launcher
    finally:
        remove_tree(folder)


def _kill_and_wait(child: subprocess.Popen[bytes]) -> int:
    child.kill()
    return child.wait()
