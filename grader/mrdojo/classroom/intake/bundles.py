"""A job with the files beside it, under the names that its code uses."""

import errno
import re
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mrdojo.classroom.intake.limits import MB, Unusable
from mrdojo.classroom.intake.names import (
    JobNames,
    before_download,
    before_resubmission,
    extension,
    job_file,
)
from mrdojo.classroom.intake.staging import File

_PART_OF_STRING = re.compile(r"""(?<=["'/])[^"'/\n]+(?=["'/])""")
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EINVAL)


@dataclass(frozen=True)
class Bundle:
    job: File
    job_name: str
    beside: dict[str, list[File]]  # More than one file may have an equal claim to a name.
    needed: set[str]  # The names in `beside` that the job or its helpers mention.

    def contents(self) -> set[tuple[str, str]]:
        """What decides how the job runs: two copies are the same if this is."""
        files = [(name, file) for name in self.needed for file in self.beside[name]]
        return {(name, file.digest) for name, file in [(self.job_name, self.job), *files]}

    def write(self, folder: Path) -> Path:
        """Copy the files into a new folder, and give the job's path."""
        for name in sorted(self.needed):
            if doubt := _doubt(self.beside[name]):
                raise Unusable(f"needs {name}, but {doubt}")
        folder.mkdir(parents=True)
        files = {name: claims[0] for name, claims in self.beside.items() if not _doubt(claims)}
        for name, file in {self.job_name: self.job, **files}.items():
            assert file.stored
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.stored, folder / name)
            except OSError as error:
                if error.errno not in _BAD_NAME:
                    raise
                if name in self.needed:
                    raise Unusable(f"needs {name}, which cannot be copied by that name") from None
        return folder / self.job_name


def _doubt(claims: list[File]) -> str:
    if faulty := [file for file in claims if file.fault]:
        return f"{faulty[0].origin} {faulty[0].fault}"
    if len({file.digest for file in claims}) > 1:
        return " and ".join(file.origin for file in claims) + " differ"
    return ""


def bundle(job: File, challenge: str, files: list[File], names: JobNames, canvas: bool) -> Bundle:
    folder = job.place[:-1]
    claims: dict[str, dict[tuple[bool, bool], list[File]]] = {}
    for file in files:
        inside = file.place[len(folder) :]
        if file.place[: len(folder)] != folder or not inside:
            continue
        if len(inside) == 1 and names.of_file(file.name, ".py") == challenge:
            continue
        for name, renamed in _names_for(file, names, canvas).items():
            # What came with the job, under that very name, is what the student ran it with.
            rank = (file.container != job.container, renamed)
            path = "/".join((*inside[:-1], name))
            claims.setdefault(path, {}).setdefault(rank, []).append(file)
    beside = {name: ranked[min(ranked)] for name, ranked in claims.items()}
    return Bundle(job, job_file(challenge), beside, _needed(job, beside))


def _names_for(file: File, names: JobNames, canvas: bool) -> dict[str, bool]:
    """The names that code may know a file by, and whether each is a second choice."""
    uploaded = before_resubmission(file.name) if canvas and not file.container else file.name
    known_as = {before_download(uploaded): True, uploaded: False}
    if challenge := names.of_file(file.name, ".py"):
        known_as.setdefault(job_file(challenge), True)
    if extension(file.name) != ".py":
        known_as[file.name] = False  # part-1.txt may be its real name.
    return {name: renamed for name, renamed in known_as.items() if name not in (".", "..")}


def _needed(job: File, beside: dict[str, list[File]]) -> set[str]:
    """Judged from the text, so that it holds for code that does not parse."""
    by_module: dict[str, set[str]] = {}
    by_string: dict[str, set[str]] = {}
    for name in beside:
        path = PurePosixPath(name)
        top = path.parts[0]
        if top != name or extension(top) in (".py", ".zip"):
            by_module.setdefault(PurePosixPath(top).stem, set()).add(name)
        for mention in (top, path.name):
            by_string.setdefault(mention, set()).add(name)
    needed: set[str] = set()
    unread = [job]
    while unread:
        text = _start_of(unread.pop())
        imports = " ".join(line for line in text.splitlines() if "import" in line)
        found = [by_module.pop(word, set()) for word in re.findall(r"\w+", imports)]
        found += [by_string.pop(part, set()) for part in _PART_OF_STRING.findall(text)]
        for name in set().union(*found) - needed:
            needed.add(name)
            unread += beside[name] if extension(name) == ".py" else []
    return needed


def _start_of(file: File) -> str:
    if file.stored is None:
        return ""
    with file.stored.open(encoding="utf-8", errors="replace") as text:
        return text.read(MB)
