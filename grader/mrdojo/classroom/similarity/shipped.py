"""The jobs that ship with a challenge, and whether a student's job is one of them."""

from functools import cache
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.gallery import REFERENCE, as_one_file, gallery
from mrdojo.classroom.code import code_in
from mrdojo.classroom.similarity.jobs import MOST_CHARACTERS, MOST_NODES, Work, code_of
from mrdojo.classroom.similarity.statements import Code
from mrdojo.engine.jobs.sources import parsed


def shipped_jobs(challenge: Challenge) -> list[Work]:
    """The reference job, the gallery and the model."""
    works = []
    for path in (*_job_paths(challenge), challenge.model_file):
        if not path.is_file():
            continue
        name, files = _name_of(path, challenge), code_of(path)
        works.append(Work(name, "shipped", files))
        if REFERENCE in files:
            # A student might hand in the two files, or paste one into the other.
            works.append(Work(name, "shipped", code_in({path.name: as_one_file(path)})))
    return works


def builds_on_reference(work: Work, shipped: list[Work]) -> bool:
    """Whether this is one of the mistakes that are a small change to the reference job."""
    return any(other.name == work.name and REFERENCE in other.files for other in shipped)


def starter(challenge: Challenge) -> Work:
    files = code_of(challenge.starter) if challenge.starter.is_file() else {}
    return Work("the starter", "shipped", files)


def same_as_shipped(challenge: Challenge, job: Path) -> str:
    """The shipped job that this one is, apart from names, comments and layout, or else ""."""
    if job.stat().st_size > MOST_CHARACTERS:
        return ""
    outline = _outline(job.read_bytes())
    for path in _job_paths(challenge):
        if outline and outline == _shipped_outline(path):
            return _name_of(path, challenge)
    return ""


def _job_paths(challenge: Challenge) -> list[Path]:
    paths = [challenge.solution, *(exhibit.path for exhibit in gallery(challenge))]
    return [path for path in paths if path.is_file()]


def _name_of(path: Path, challenge: Challenge) -> str:
    return path.relative_to(challenge.folder.parent.parent).as_posix()


@cache
def _shipped_outline(path: Path) -> tuple[object, ...]:
    return _outline(as_one_file(path))


def _outline(source: bytes) -> tuple[object, ...]:
    """The outline is empty for a file that is not Python, or is too long to be read to its end."""
    tree = parsed(source)
    if tree is None:
        return ()
    code = Code(tree, longest=MOST_NODES, most=MOST_NODES)
    return code.outline() if code.size < MOST_NODES else ()
