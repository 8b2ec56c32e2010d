"""The files that a task finds: on a laptop all that it names, on a cluster those it declares."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path, PurePath

from mrdojo.catalog.cases import as_text
from mrdojo.engine.jobs.sources import MAX_FILES, JobTooLarge, job_files
from mrdojo.engine.messages import Plan, Program
from mrdojo.engine.runners.scripts import Scripts

_PATH = re.compile(r"(?:\b[A-Za-z]:)?[\w./\\~+-]+")
# Every machine of a cluster has these, such as /usr/share/dict/words.
_EVERYWHERE = ("/usr/", "/etc/", "/opt/", "/dev/", "/proc/", "/sys/")
MAX_SMALL_FILE_BYTES = 1 << 20


def own_files(script: Path | Scripts, plan: Plan) -> dict[str, bytes]:
    """The job's code, the script first, with the small files beside it that the code names."""
    files: dict[str, bytes] = {}
    for path in script.python_scripts if isinstance(script, Scripts) else [Path(plan.script)]:
        try:
            files |= job_files(path.absolute())
        except JobTooLarge:
            files[path.name] = path.read_bytes()
    for word in sorted(_words_of_commands(plan)):
        # A script that is named by its full path is not sent along, but may name a file too.
        path = Path(plan.files.get(word, word))
        is_script = os.path.isfile(path) and not word.startswith(_EVERYWHERE)
        if is_script and path.stat().st_size <= MAX_SMALL_FILE_BYTES:
            files[PurePath(word).name] = path.read_bytes()
    return files


def _words_of_commands(plan: Plan) -> set[str]:
    return {word for step in plan.steps for words in step.commands.values() for word in words}


@dataclass
class JobFolders:
    """Lays out copies of a job's files, so that no run can harm the originals."""

    declared: Program  # as `mrdojo run` would start it
    plan: Plan
    inputs: list[str]
    root: Path
    # For a job that finds its files in ways that reading its code does not show.
    has_all_nearby_files: bool = False

    def is_code(self, name: str) -> bool:
        is_script = name == PurePath(self.plan.script).name or name.lower().endswith(".py")
        return is_script or any(
            PurePath(word).name == name for word in _words_of_commands(self.plan)
        )

    def on_a_laptop(self, files: dict[str, bytes]) -> Program:
        folder = self._folder_with(files)
        nearby = self._nearby_files(files) if self.has_all_nearby_files else []
        for name, path in [*self._named_files(files), *nearby]:
            copy = folder / name
            is_inside = not PurePath(name).is_absolute() and ".." not in PurePath(name).parts
            is_declared = is_inside and PurePath(name).parts[0] in self._declared_names
            if is_inside and not is_declared and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
        return self._program(folder)

    def on_a_cluster(self, files: dict[str, bytes]) -> Program:
        """A full path would be found from any folder, so an option that is one points elsewhere."""
        program = self._program(self._folder_with({n: files[n] for n in files if self.is_code(n)}))
        elsewhere = Path(tempfile.mkdtemp(prefix="another-machine-", dir=self.root))

        def out_of_reach(value: str) -> str:
            option, sign, path = value.partition("=") if value.startswith("-") else ("", "", value)
            if not self._is_only_here(path):
                return value
            return f"{option}{sign}{elsewhere / PurePath(path).name}"

        program.args = [out_of_reach(arg) for arg in program.args]
        program.env = {name: out_of_reach(value) for name, value in program.env.items()}
        return program

    def full_paths_in(self, files: dict[str, bytes]) -> list[str]:
        """The files that the code names by a full path, which no run here can hide from it."""
        code = "\n".join(as_text(files[name]) for name in files if self.is_code(name))
        return sorted(filter(self._is_only_here, set(_PATH.findall(code))))

    def _is_only_here(self, path: str) -> bool:
        """Whether this is the full path of a data file that another machine would not have."""
        is_program = os.name != "nt" and os.access(path, os.X_OK)
        is_expected = is_program or path.startswith(_EVERYWHERE) or path in self.inputs
        return os.path.isabs(path) and os.path.isfile(path) and not is_expected

    @property
    def _declared_names(self) -> set[str]:
        return {*self.declared.links, *self.declared.archives}

    def _named_files(self, files: dict[str, bytes]) -> Iterator[tuple[str, Path]]:
        """Each word of the job's code and settings that names a file, other than an input."""
        texts = [as_text(files[name]) for name in files if self.is_code(name)]
        texts += [*self.declared.args, *self.declared.env.values()]
        for step in self.plan.steps:
            texts += [*step.jobconf.values(), *map(" ".join, step.commands.values())]
        names = {*_PATH.findall("\n".join(texts)), *self.declared.args}
        homes = self._homes(files)
        for name in sorted(name for name in names if not name.startswith(_EVERYWHERE)):
            with suppress(StopIteration):
                path = next(home / name for home in homes if os.path.isfile(home / name))
                if str(path) not in self.inputs:
                    yield name, path

    def _homes(self, files: dict[str, bytes]) -> list[Path]:
        """The folders in which a laptop's run looks for a file."""
        scripts = [path for name, path in self.plan.files.items() if name in files]
        return [
            Path.cwd(),
            *(Path(path).absolute().parent for path in [self.plan.script, *scripts]),
        ]

    def _nearby_files(self, files: dict[str, bytes]) -> Iterator[tuple[str, Path]]:
        for home in set(self._homes(files)):
            for path in islice(chain(home.glob("[!.]*"), home.glob("[!.]*/*")), MAX_FILES):
                if path.is_file() and path.stat().st_size <= MAX_SMALL_FILE_BYTES:
                    yield path.relative_to(home).as_posix(), path

    def in_one_folder(self, program: Program) -> Program:
        """The program with a new working folder for all of its tasks, as in a shell's pipeline."""
        folder = tempfile.mkdtemp(dir=self.root)
        shutil.copytree(os.path.dirname(program.script), folder, dirs_exist_ok=True)
        return replace(program, cwd=folder, links={})

    def _folder_with(self, files: dict[str, bytes]) -> Path:
        """A new folder with these files, and with those that the job declares."""
        folder = Path(tempfile.mkdtemp(dir=self.root))
        for name, content in files.items():
            if self.is_code(name) or PurePath(name).parts[0] not in self._declared_names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                (folder / name).chmod(0o700)
        for name, copy in self.declared.links.items():
            if os.path.isdir(copy):
                shutil.copytree(copy, folder / name, dirs_exist_ok=True)
            elif not (folder / name).exists():
                shutil.copy(copy, folder / name)
        return folder

    def _program(self, folder: Path) -> Program:
        # Python finds its own code beside the script. Without links, tasks can reuse a folder.
        names = [name for name in os.listdir(folder) if not name.endswith(".py")]
        links = {name: str(folder / name) for name in [*names, *self.declared.links]}
        script = Path(self.declared.script)
        program = replace(self.declared, script=str(folder / script.name), links=links)
        if not program.commands:  # Reading the code does not show every import.
            program.import_paths = [*program.import_paths, str(script.parent)]
        return program
