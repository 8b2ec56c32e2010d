"""Runs a user's own job on files: the work behind `mrdojo run`."""

import os
import shutil
import sys
import tempfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from mrdojo.engine import splitter
from mrdojo.engine.dialects.interface import Dialect
from mrdojo.engine.dialects.known import no_such_job, script_of
from mrdojo.engine.dialects.mrjob import MRJOB
from mrdojo.engine.dialects.options import Arguments, read_arguments
from mrdojo.engine.jobs.sources import dialect_in, dialect_with_own_paths, job_files
from mrdojo.engine.messages import Plan, Program, Request, Split
from mrdojo.engine.pieces import Spool, chunks_of
from mrdojo.engine.results import Run
from mrdojo.engine.runners.debugger import ThisProcess, read_from_the_terminal
from mrdojo.engine.runners.local import Progress, Runner
from mrdojo.engine.runners.scripts import Scripts, check_first_lines
from mrdojo.engine.runners.stages import runner_for
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.sandbox.processes import Launcher
from mrdojo.engine.schedule import Schedule
from mrdojo.errors import UserError
from mrdojo.job.files import input_files

ON_A_CLUSTER = Schedule(isolated=True, declared_files_only=True, renamed_inputs=True)
# An input's name, and a file that holds it. A URI has no such file.
Input = tuple[str, Path | None]


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(usable) or os.cpu_count() or 1


@dataclass
class Launch:
    """A job, its command line, and where its output goes."""

    script: Path | Scripts
    args: list[str]
    resolve: Callable[[str], str] = str  # turns a data set's name into its path
    output_path: Path | None = None  # only so that it can be told from the inputs
    progress: Progress = lambda phase, share: None
    in_process: bool = False  # for a debugger
    # Finds the mrjob starter of the challenge that a script answers, which declares its options.
    find_starter: Callable[[Path], Path | None] = lambda script: None
    is_audited: bool = False
    started: Launcher | None = None  # for its workers, if the command has had a head start

    def __post_init__(self) -> None:
        if isinstance(self.script, Path):
            self.script = script_of(self.script)

    @cached_property
    def dialect(self) -> Dialect:
        """Scripts that are named one by one are run as the commands of an MRJob would be."""
        is_a_file = isinstance(self.script, Path) and self.script.is_file()
        return self.with_own_paths or (dialect_in(Path(str(self.script))) if is_a_file else MRJOB)

    @cached_property
    def with_own_paths(self) -> Dialect | None:
        """Its dialect, if it is an ordinary program that opens its own input and output."""
        is_a_file = isinstance(self.script, Path) and self.script.is_file()
        return dialect_with_own_paths(Path(str(self.script))) if is_a_file else None

    @cached_property
    def arguments(self) -> Arguments:
        """The command line of a job that does not read it itself, as an MRJob does."""
        if self.dialect is MRJOB or self.with_own_paths or not isinstance(self.script, Path):
            return Arguments()
        read = read_arguments(self.find_starter(self.script), self.args)
        for name in read.file_options:
            read.options[name] = os.path.abspath(self.resolve(read.options[name]))
            for path in input_files([read.options[name]]):
                self.refuse_to_overwrite(path)
        return read

    def _in_its_dialect(self, program: Program) -> Program:
        read = self.arguments
        program.is_audited, program.has_own_paths = self.is_audited, bool(self.with_own_paths)
        return replace(
            program, dialect=self.dialect.name, options=read.options, file_options=read.file_options
        )

    @property
    def python_files(self) -> list[Path]:
        """The job's file, or those of its Streaming scripts that are Python."""
        return self.script.python_scripts if isinstance(self.script, Scripts) else [self.script]

    def workers(self) -> WorkerPool:
        if reason := self.dialect.obstacle():
            raise UserError(f"{self.script}: {reason}")
        return WorkerPool(dialect=self.dialect.name, started=self.started)

    def plan(self, workers: WorkerPool) -> Run:
        """Ask the job for its plan, and make sure that its side files are there."""
        if self.with_own_paths and not self.is_audited:  # Even importing it may do its work.
            raise UserError(f"{self.script}: {self.dialect.how_to_run_own_paths}")
        if isinstance(self.script, Scripts):
            program = Program("scripts", self.args, commands=self.script.commands)
        elif self.script.is_file():
            program = Program(str(self.script.absolute()), self.args)
        else:
            folder = Path("challenges", self.script.stem)
            is_there = (folder / self.script).is_file()
            advice = f". A task's commands run in its own folder: cd {folder}" if is_there else ""
            raise UserError(no_such_job(self.script) + advice)
        for script in self.python_files:
            _refuse_utf16(script)
        program.cwd = os.getcwd()
        for text in (program.script, program.cwd, str(self.script), *self.args):
            _require_text(text)
        outcome = workers.call(Request(self._in_its_dialect(program), reuse="never"))
        if plan := outcome.plan:
            plan.inputs += self.arguments.inputs
            plan.task_args = [arg for arg in plan.task_args if arg not in self.arguments.inputs]
            if plan.driver_fault:
                raise UserError(f"{self.script}: {plan.driver_fault}")
            if isinstance(self.script, Scripts):
                plan.files = self.script.files | plan.files
            plan.inputs = [self.resolve(name) for name in plan.inputs]
            for uploads in (plan.files, plan.archives, plan.py_files):
                uploads.update({name: self.resolve(path) for name, path in uploads.items()})
                for path in uploads.values():
                    if not os.path.exists(path):
                        raise UserError(
                            f"{path}: no such file (the job declares it as a side file)"
                        )
                    self.refuse_to_overwrite(Path(path))
            self.refuse_to_overwrite(Path(program.script))
            outcome.warnings += check_first_lines(plan)
        return Run(failure=outcome.failure, start_up=outcome)

    def refuse_to_overwrite(self, source: Path) -> None:
        """The output must not replace this file, or any file in this folder."""
        output = self.output_path
        if not (output and output.is_file() and source.exists()):
            return
        if output.samefile(source) or output.resolve().is_relative_to(source.resolve()):
            raise UserError(f"{output}: the run reads this file, so the output cannot replace it")

    def program(self, plan: Plan, folder: Path) -> Program:
        """What each task runs. Side files are copied, so that no task can harm the originals."""
        copies = {}
        for number, (name, path) in enumerate((plan.files | plan.archives | plan.py_files).items()):
            copies[name] = str(folder / f"side-{number}-{Path(path).name}")
            if os.path.isdir(path):
                shutil.copytree(path, copies[name])
            else:  # Not by copyfile, which refuses a pipe.
                with open(path, "rb") as original:
                    _copied(original, folder).rename(copies[name])
                os.chmod(copies[name], 0o700)  # Hadoop lets a task run any of its files.
        program = Program(
            script=os.path.abspath(plan.script),
            args=plan.task_args,
            links={name: path for name, path in copies.items() if name not in plan.archives},
            archives={name: copies[name] for name in plan.archives},
            import_paths=list(plan.py_files),
            env=plan.env,
            commands=self.script.commands if isinstance(self.script, Scripts) else {},
        )
        if self.dialect.runtime:  # Such a program has a driver, which runs where the user is.
            program.cwd = os.getcwd()
        return self._in_its_dialect(program)

    def input_files(self, plan: Plan, folder: Path, uris: bool = False) -> list[Input]:
        """Each input file. A pipe can be read only once, so it is copied into the folder."""
        if not plan.inputs and sys.stdin.isatty():
            raise UserError("no input: name a file, a folder or a data set such as `inaugural`")
        found: list[Input] = []
        for name in plan.inputs or ["-"]:
            if name == "-":
                self.refuse_to_overwrite(Path("/dev/stdin"))  # It may come from a file, by <.
                found.append((name, _copied(sys.stdin.buffer, folder)))
                if self.in_process:
                    read_from_the_terminal()
            elif uris and "://" in name:
                found.append((name, None))
            else:
                found += [self._input_file(path, folder) for path in input_files([name])]
        if not found:
            raise UserError(f"{', '.join(plan.inputs)}: holds no input files")
        return found

    def _input_file(self, path: Path, folder: Path) -> Input:
        self.refuse_to_overwrite(path)
        _require_text(str(path))
        if path.is_file():
            return str(path.absolute()), path
        with open(path, "rb") as pipe:
            return str(path.absolute()), _copied(pipe, folder, path.suffix)

    def inputs(self, plan: Plan, folder: Path) -> list[Split]:
        """One split for each input file."""
        spool, whole = Spool(str(folder / "unpacked")), plan.steps[0].reads_whole_files
        return splitter.end_to_end(
            (name, splitter.as_stored(path) if whole else splitter.seekable(path, spool))
            for name, path in self.input_files(plan, folder)
            if path
        )

    def runner(self, workers: WorkerPool, plan: Plan, schedule: Schedule = ON_A_CLUSTER) -> Runner:
        """A runner for input of any size, on all cores. It can be run any number of times."""
        program = self.program(plan, Path(tempfile.mkdtemp(dir=workers.root)))
        if not schedule.declared_files_only:
            declared = program.links | program.archives
            for script in self.python_files:
                for name, content in job_files(script.absolute()).items():
                    if not name.endswith(".py") and name.partition("/")[0] not in declared:
                        program.files[name] = content
        runner = runner_for(program)(workers, program, plan, schedule)
        runner.cores = 1 if self.in_process else cores()
        return replace(runner, on_disk=True, progress=self.progress)


def _copied(stream: BinaryIO, folder: Path, suffix: str = "") -> Path:
    with tempfile.NamedTemporaryFile(dir=folder, suffix=suffix, delete=False) as copy:
        shutil.copyfileobj(stream, copy)
    return Path(copy.name)


def _refuse_utf16(script: Path) -> None:
    if script.read_bytes().startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise UserError(
            f"{script}: saved as UTF-16, which Python cannot read. Save it as UTF-8, or make a "
            "copy with: mrdojo convert OLD NEW"
        )


def _require_text(name: str) -> None:
    try:
        name.encode()
    except UnicodeEncodeError:
        raise UserError(f"{name}: this name is not UTF-8; rename it") from None


def run_here(launch: Launch, output: BinaryIO) -> Run:
    """Run on all cores. Nothing is written to `output` unless the whole job succeeds."""
    with ThisProcess() if launch.in_process else launch.workers() as workers:
        planned = launch.plan(workers)
        plan = planned.start_up.plan
        if not plan:
            return planned
        runner = replace(launch.runner(workers, plan), sized_by_input=True, keeps_every_step=False)
        run = replace(runner.run(launch.inputs(plan, workers.root)), start_up=planned.start_up)
        for piece in run.output:
            output.writelines(chunks_of(piece, "the output"))
        return run
