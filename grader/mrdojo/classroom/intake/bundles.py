"""A job with the files beside it, under the names that its code uses."""

import errno
import re
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mrdojo.classroom.intake.files import File
from mrdojo.classroom.intake.limits import Unusable
from mrdojo.classroom.intake.names import (
    KnownJobs,
    before_download,
    before_resubmission,
    extension,
    job_file,
)

_PART_OF_STRING = re.compile(r"""(?<=["'/])[^"'/\n]+(?=["'/])""")
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +(\w+)[\w.]* +import|import +([^#;\n]+))", re.MULTILINE
)
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EINVAL)


@dataclass(frozen=True)
class Bundle:
    file: File
    job_name: str
    beside: dict[str, list[File]]  # More than one file may have an equal claim to a name.
    needed: set[str]  # The names in `beside` that the job or its helpers mention.
    not_found: set[str]  # The modules and strings that they mention and `beside` does not have.

    def helpers(self) -> list[File]:
        return [file for name in self.needed for file in self.beside[name]]

    def lacks(self, file: File) -> bool:
        """Whether this may be a helper that lies in the wrong folder, or is `helper.py.txt`."""
        module = file.name.partition(".py")[0]
        return file.name in self.not_found or module in self.not_found

    def contents(self) -> set[tuple[str, str]]:
        """What decides how the job runs: two copies are the same if this is."""
        helpers = {(name, file.digest) for name in self.needed for file in self.beside[name]}
        return {(self.job_name, self.file.digest), *helpers}

    def write(self, folder: Path) -> Path:
        """Copy the files into a new folder, and give the job's path."""
        for name in sorted(self.needed):
            if fault := _fault(self.beside[name]):
                raise Unusable(f"{self.file.origin} needs {name}, but {fault}")
        folder.mkdir(parents=True)
        files = {name: claims[0] for name, claims in self.beside.items() if not _fault(claims)}
        for name, file in {self.job_name: self.file, **files}.items():
            assert file.stored
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.stored, folder / name)
            except OSError as error:
                if error.errno not in _BAD_NAME:
                    raise
                if name in self.needed:
                    fault = f"needs {name}, which cannot be copied by that name"
                    raise Unusable(f"{self.file.origin} {fault}") from None
        return folder / self.job_name


def _fault(claims: list[File]) -> str:
    if faulty := [file for file in claims if file.fault]:
        return f"{faulty[0].origin} {faulty[0].fault}"
    if len({file.digest for file in claims}) > 1:
        return " and ".join(file.origin for file in claims) + " differ"
    return ""


def bundle(job: File, challenge: str, files: list[File], known: KnownJobs, canvas: bool) -> Bundle:
    folder = job.place[:-1]
    claims: dict[str, dict[tuple[bool, bool], list[File]]] = {}
    for file in files:
        inside = file.place[len(folder) :]
        if file.place[: len(folder)] != folder or not inside:
            continue
        if len(inside) == 1 and known.of_script(file.name) == challenge:
            continue
        for name, renamed in _names_for(file, known, canvas).items():
            # What came with the job, under that very name, is what the student ran it with.
            rank = (file.container != job.container, renamed)
            path = "/".join((*inside[:-1], name))
            claims.setdefault(path, {}).setdefault(rank, []).append(file)
    beside = {name: ranked[min(ranked)] for name, ranked in claims.items()}
    needed, not_found = _mentioned(job, beside)
    return Bundle(job, job_file(challenge), beside, needed, not_found)


def _names_for(file: File, known: KnownJobs, canvas: bool) -> dict[str, bool]:
    """The names that code may know a file by, and whether each is a second choice."""
    uploaded = before_resubmission(file.name) if canvas and not file.container else file.name
    known_as = {before_download(uploaded): True, uploaded: False}
    if challenge := known.of_script(file.name):
        known_as.setdefault(job_file(challenge), True)
    if extension(file.name) != ".py":
        known_as[file.name] = False  # part-1.txt may be its real name.
    return {name: renamed for name, renamed in known_as.items() if name not in (".", "..")}


def _mentioned(job: File, beside: dict[str, list[File]]) -> tuple[set[str], set[str]]:
    """The names in `beside` that the job mentions, and the mentions that match none of them.

    They are judged from the text, so that this works for code that does not parse.
    """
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
    not_found: set[str] = set()
    unread = [job]
    while unread:
        text = unread.pop().text
        modules, strings = _imported(text), set(_PART_OF_STRING.findall(text))
        for mentions, index in ((modules, by_module), (strings, by_string)):
            not_found |= mentions - index.keys()
            for mention in mentions & index.keys():
                for name in index[mention] - needed:
                    needed.add(name)
                    if extension(name) == ".py":
                        unread += beside[name]
    return needed, not_found


def _imported(text: str) -> set[str]:
    """The top-level modules that the code imports: `a` and `c` for `import a.b, c as d`."""
    modules = set()
    for after_from, after_import in _IMPORT.findall(text):
        modules.update(re.findall(r"(?:^|,)\s*(\w+)", after_from or after_import))
    return modules
