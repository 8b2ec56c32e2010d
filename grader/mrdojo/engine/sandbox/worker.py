"""The worker process: the only place where a job's code runs.

It is either started directly or forked from a template process, which has imported mrjob and has
never seen a job or an answer.
"""

import builtins
import errno
import gc
import importlib
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BufferedIOBase
from itertools import count
from typing import Any, NoReturn, cast

import msgspec
from mrjob.job import MRJob

import mrdojo.job
from mrdojo.engine.dialects.interface import DialectName
from mrdojo.engine.dialects.known import DIALECTS
from mrdojo.engine.jobs.mrjob_setup import adjust_mrjob
from mrdojo.engine.messages import Failure, Outcome, Rules
from mrdojo.engine.sandbox import children, pipes
from mrdojo.engine.sandbox.confine import Confinement, close_forgotten_files
from mrdojo.engine.sandbox.imports import forget_imports, restrict_imports, without_packages
from mrdojo.engine.sandbox.processes import LOAD_DECODER
from mrdojo.engine.sandbox.scratch import remove_tree
from mrdojo.engine.sandbox.write_guard import guard_own_job
from mrdojo.engine.task.attempt import Attempt, runtime_of
from mrdojo.engine.task.environment import Folders
from mrdojo.job.decoding import load_decoder

# Imported once here, so that no task has to.
_COMMON_IMPORTS = ("dataclasses", "heapq", "string", "encodings.utf_8_sig")
# A runtime may use these if they are installed, and no mark may depend on whether they are.
_OPTIONAL_PACKAGES = ("numpy", "pandas", "pyarrow", "psutil", "memory_profiler")
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS, errno.ENFILE, errno.ENOMEM)
_KEPT_VARIABLES = ("PYTHONHASHSEED", "SYSTEMROOT", "OMP_NUM_THREADS")
MAX_RECURSION = 50_000
# Each task leaves some garbage, which in the end would fill the memory that the job is allowed.
TASKS_PER_WORKER = 1000


def main(standard_paths: list[str]) -> None:
    mode, root, rules_json, dialect_name = sys.argv[1:5]
    dialect = DIALECTS[cast(DialectName, dialect_name)]
    rules = msgspec.json.decode(rules_json, type=Rules | None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The pool ends its workers itself.
    requests, replies = os.dup(0), os.dup(1)
    adjust_mrjob()
    for name in _COMMON_IMPORTS:
        importlib.import_module(name)
    with without_packages(_OPTIONAL_PACKAGES if rules else ()):
        runtime_of(dialect.name)
    confinement = Confinement(rules) if rules and rules.confined else None
    if rules:
        importlib.import_module("chardet")  # Its compiled part is about to be out of reach.
        _cap_recursion()
        packages = restrict_imports(standard_paths, [*rules.allowed_imports, *dialect.packages])
        for name in os.environ.keys() - _KEPT_VARIABLES:
            del os.environ[name]
        if confinement:
            confinement.hide_the_machine(standard_paths, packages, root)
    sys.dont_write_bytecode = True
    gc.freeze()
    gc.enable()  # It was off while the imports ran, which leave next to no garbage.
    # Tasks make millions of objects that are not garbage.
    gc.set_threshold(200_000, 50, 100)
    _silence(0, 1)

    # A closed terminal signals all of its processes. The template of a user's own job must stay,
    # to end whatever the job has started. It goes when the command does.
    stays = mode == "template" and not rules
    outlasted = (signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT) if stays else ()
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in outlasted}
    if stays:
        children.adopt_orphans()

    def work(requests: int, replies: int, scratch: str) -> NoReturn:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if not rules:
            children.adopt_orphans()
        os.chdir(scratch)
        if confinement:
            confinement.confine_worker(scratch)
        _silence(2)
        _serve(requests, replies, scratch, bool(rules))

    if mode == "worker with decoder":
        load_decoder()
    if mode != "template":
        work(requests, replies, root)
    os.close(replies)
    _fork_on_request(socket.socket(fileno=requests), work)
    if stays:
        children.end_children()
    for name in os.listdir(root):  # The folder itself is out of a confined template's reach.
        remove_tree(os.path.join(root, name))
    os._exit(0)  # Nothing here needs Python's slow farewell.


def _cap_recursion() -> None:
    """Let a job raise the recursion limit only so far that endless recursion still ends quickly."""
    set_limit = sys.setrecursionlimit

    def set_capped_limit(limit: int, /) -> None:
        set_limit(min(limit, MAX_RECURSION))

    sys.setrecursionlimit = set_capped_limit


def _silence(*descriptors: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    os.close(null)


class _SharedState:
    """The places outside its own modules where a job could leave something for the next task."""

    def __init__(self, modules: set[str]) -> None:
        self._modules = modules
        self._namespaces = [vars(module) for module in sys.modules.values() if module]
        exported = (getattr(mrdojo.job, name) for name in mrdojo.job.__all__)
        self._watched = [vars(owner) for owner in (builtins, MRJob, mrdojo.job, *exported)]
        self._at_first = self._now()

    def is_unchanged(self) -> bool:
        return self._now() == self._at_first

    def _now(self) -> list[Any]:
        return [
            sum(map(len, self._namespaces)) - self._new_parts_of_packages(),
            [list(map(id, namespace.values())) for namespace in self._watched],
            repr([MRJob.JOBCONF, MRJob.FILES, MRJob.DIRS, MRJob.ARCHIVES]),
        ]

    def _new_parts_of_packages(self) -> int:
        """Importing one adds a name to its package. Even using a text encoding may do that."""
        if len(sys.modules) == len(self._modules):
            return 0
        new = sys.modules.keys() - self._modules
        return sum(name.rpartition(".")[0] in self._modules for name in new)


def _free_descriptors() -> list[int]:
    """The numbers that the next few files to be opened would get."""
    numbers: list[int] = []
    with suppress(OSError):
        while len(numbers) < 8:
            numbers.append(os.dup(0))
    for number in numbers:
        os.close(number)
    return numbers


def _files_are_closed(free_at_first: list[int]) -> bool:
    """On a cluster, a task's end closes its files. Here they would add up to the limit."""
    if _free_descriptors() == free_at_first:
        return True
    gc.collect()
    return _free_descriptors() == free_at_first


@cache
def _keep_from_the_users_files(scratch: str) -> None:
    """An audit runs a job on scraps of its input, whose results must not replace real ones."""
    pools_folder = os.path.dirname(os.path.dirname(scratch))
    guard_own_job(pools_folder)


def _serve(requests: int, replies: int, scratch: str, is_graded: bool) -> NoReturn:
    incoming: BufferedIOBase = open(requests, "rb")  # noqa: SIM115
    outgoing: BufferedIOBase = open(replies, "wb")  # noqa: SIM115

    folders = Folders(scratch, keep=True)
    first_modules, free_at_first = set(sys.modules), _free_descriptors()
    shared_state = None  # A worker for one task does without it, and starts sooner.

    def give_up(outcome: Outcome) -> NoReturn:
        pipes.send(outgoing, outcome)
        os._exit(1)

    def progress(share: float) -> None:
        pipes.send(outgoing, Outcome(progress=share))

    def out_of_time(_: int, frame: Any) -> None:
        attempt.interrupt(Failure("timeout", ""), frame)

    try:
        pipes.send(outgoing, Outcome())  # From here on, a failure is the job's.
        for served in count(1):
            request = pipes.REQUESTS.decode(pipes.receive(incoming))
            # A dialect with a runtime of its own sets up a stricter guard.
            if request.program.is_audited and not runtime_of(request.program.dialect):
                _keep_from_the_users_files(scratch)
            if served == 1 and request.reuse != "never":
                shared_state = _SharedState(first_modules)
            attempt = Attempt(request, progress, give_up)
            if is_graded:
                attempt.before_script = close_forgotten_files
            if hasattr(signal, "SIGXCPU"):  # An earlier task may have changed its handler.
                signal.signal(signal.SIGXCPU, out_of_time)
            try:
                outcome = attempt.serve(folders)
            except OSError as error:  # The job's own errors are in its outcome.
                if error.errno not in _MACHINE_ERRORS:
                    raise
                give_up(Outcome(failure=Failure("machine", f"a task could not be set up: {error}")))
            outcome.has_children = not is_graded and children.has_children()
            is_fit = (
                shared_state is not None
                and served < TASKS_PER_WORKER
                and not outcome.has_children
                and _files_are_closed(free_at_first)
                and shared_state.is_unchanged()
                and folders.are_clean
            )
            outcome.reusable = is_fit or request.reuse == "always"
            if request.reuse == "without imports" and not forget_imports(first_modules):
                outcome.reusable = False
            pipes.send(outgoing, outcome)
    except MemoryError:
        os._exit(pipes.OUT_OF_MEMORY)
    finally:
        os._exit(1)


def _fork_on_request(control: socket.socket, work: Callable[[int, int, str], NoReturn]) -> None:
    """Fork a worker for each folder and pair of pipes; end one for each pid."""
    workers: set[int] = set()
    with suppress(OSError):
        while True:
            message, pipes, _, _ = socket.recv_fds(control, 4096, 2)
            if not message:
                break
            if message == LOAD_DECODER:
                load_decoder()
                gc.freeze()
                control.sendall(b"0")
            elif not pipes:
                workers.remove(int(message))
                control.sendall(b"%d" % _end(int(message)))
            elif pid := os.fork():
                workers.add(pid)
                for pipe in pipes:
                    os.close(pipe)
                control.sendall(b"%d" % pid)
            else:
                try:
                    control.close()
                    work(pipes[0], pipes[1], os.fsdecode(message))
                except BaseException as error:
                    os.write(2, f"{error!r}\n".encode())
                finally:
                    os._exit(1)
    for pid in workers:
        _end(pid)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
