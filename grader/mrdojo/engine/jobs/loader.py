"""Starts a job afresh, the way a cluster does: by running its script as the main program."""

import builtins
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from mrjob.job import MRJob

from mrdojo.engine.jobs.interface import Refusal
from mrdojo.engine.messages import Program

_TASK_STARTERS = ("run", "execute", "run_mapper", "run_combiner", "run_reducer")
AS_A_MODULE = "__job__"
DRIVER_CALLS = ("run_job", "make_runner")


class Launched(BaseException):
    """Stops the script at the point where it would start the job."""

    def __init__(self, job: Any, drives: bool) -> None:
        self.job = job  # a class or an instance
        self.job_class = job if isinstance(job, type) else type(job)
        self.drives = drives  # whether it would run the whole job, and not the task at hand


class Loader:
    """Makes jobs that share no module or class with each other."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.script = os.path.abspath(program.script)
        self.launched: Launched | None = None  # by the latest run of the script
        self.folders = tuple({os.path.dirname(self.script) + os.sep, os.getcwd() + os.sep})
        self.before_script: Callable[[], None] = lambda: None  # once the last job has been dropped
        self._modules_before = list(sys.modules)

    def owns(self, filename: str) -> bool:
        """Whether this is the job's own code, and not a library's that happens to lie near it."""
        inside = filename == self.program.script or filename.startswith(self.folders)
        return inside and "site-packages" not in filename and not filename.startswith(_KIT)

    @contextmanager
    def job(self, *extra_args: str) -> Iterator[Any]:
        """A new job. Nested ones, such as a mapper's combiner, get their own modules too."""
        args = [*self.program.args, *extra_args]
        with self.fresh_start([self.program.script, *args]):
            yield _instantiate(self._run_script(), args)

    @contextmanager
    def fresh_start(self, argv: list[str]) -> Iterator[None]:
        """For a script with these arguments, which finds none of the job's modules loaded."""
        outer_modules, outer_argv = self._remove_own_modules(), sys.argv
        sys.argv = argv
        try:
            yield
        finally:
            self._remove_own_modules()
            sys.modules.update(outer_modules)
            sys.argv = outer_argv

    @contextmanager
    def module(self, name: str = AS_A_MODULE) -> Iterator[ModuleType]:
        """The script as a new module. Its main block runs only if the name is `__main__`."""
        outer_modules = self._remove_own_modules()
        module = sys.modules["__main__"] = ModuleType("__main__")
        vars(module).update(__file__=self.script, __builtins__=builtins, __name__=name)
        sys.modules[AS_A_MODULE] = module
        try:
            self.before_script()
            exec(self._code, vars(module))
            yield module
        finally:
            sys.modules.pop(AS_A_MODULE, None)
            self._remove_own_modules()
            sys.modules.update(outer_modules)

    @cached_property
    def _code(self) -> CodeType:
        source = self.program.files.get(self.program.script) or Path(self.script).read_bytes()
        return _compiled(source, self.program.script)

    def _remove_own_modules(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in self.own_modules()}

    def own_modules(self) -> dict[str, ModuleType]:
        own = ["__main__"]
        if list(sys.modules) != self._modules_before:  # Most jobs import nothing that is new.
            new = sys.modules.keys() - self._modules_before
            own += [name for name in new if any(map(self.owns, _locations(sys.modules[name])))]
        return {name: sys.modules[name] for name in own if name in sys.modules}

    def _run_script(self) -> type:
        module = sys.modules["__main__"] = ModuleType("__main__")
        vars(module).update(__file__=self.script, __builtins__=builtins)
        self.launched = None
        self.before_script()
        try:
            with _stopping_at_launch():
                exec(self._code, vars(module))
        except Launched as launched:
            self.launched = launched
            return launched.job_class
        return _only_job_class(module)


_KIT = tuple(
    str(Path(module.__file__ or "").parent) + os.sep
    for module in (sys.modules["mrdojo"], sys.modules["mrjob"], os)
)


def _locations(module: ModuleType | None) -> list[str]:
    spec = getattr(module, "__spec__", None)
    return [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []


@lru_cache(maxsize=1)
def _compiled(source: bytes, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)


_scripts_starting = 0


@contextmanager
def _stopping_at_launch() -> Iterator[None]:
    global _scripts_starting
    _scripts_starting += 1
    try:
        yield
    finally:
        _scripts_starting -= 1


def catch_launches() -> None:
    """Let a script that is being started be stopped where it launches its job.

    This is done once, because changing a class slows down every class that inherits from it.
    """

    def catching(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
        def launch(job: Any, *args: Any, **named: Any) -> Any:
            if not _scripts_starting:
                return original(job, *args, **named)
            is_a_task = name in _TASK_STARTERS and (isinstance(job, type) or job.is_task())
            raise Launched(job, drives=not is_a_task)

        return launch

    MRJob.run = classmethod(catching("run", MRJob.run.__func__))
    for name in (*_TASK_STARTERS[1:], *DRIVER_CALLS):
        setattr(MRJob, name, catching(name, getattr(MRJob, name)))


def _only_job_class(module: ModuleType) -> type:
    defined = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, MRJob) and value.__module__ == "__main__"
    }
    leaves = defined - {base for job_class in defined for base in job_class.__mro__[1:]}
    if len(leaves) == 1:
        return leaves.pop()
    if not leaves:
        raise Refusal("no-job", "The file has no job class: a subclass of LineJob or MRJob.")
    names = ", ".join(sorted(job_class.__name__ for job_class in leaves))
    raise Refusal("no-job", f"The file has several job classes ({names}) and runs none of them.")


def _instantiate(job_class: type, args: list[str]) -> Any:
    # With no arguments mrjob reads sys.argv, as on a cluster.
    try:
        return job_class()
    except SystemExit as stop:
        raise Refusal("usage", f"The job stopped while reading its options {args}.") from stop
