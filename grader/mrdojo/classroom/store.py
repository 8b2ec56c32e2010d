"""What grading keeps between runs: the secret seed, and each finished result.

A result is filed under a digest of everything that decides it, so a rerun finds what has not
changed, and a kill loses only the jobs that were under way.
"""

import hashlib
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import filelock
import msgspec

import mrdojo
from mrdojo.catalog import datasets
from mrdojo.checks.results import ChallengeResult
from mrdojo.checks.settings import CheckRequest, Settings
from mrdojo.engine.jobs.sources import JobTooLarge, job_files
from mrdojo.engine.sandbox.scratch import remove_tree
from mrdojo.errors import UserError
from mrdojo.saving import save

FOLDER = "private"
FORMAT = 1
_MARKING_PARTS = ("job", "engine", "catalog", "checks")


class _Header(msgspec.Struct):
    format: int
    secret: str = ""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scratch = folder / "scratch"
        self.secret = self._secret()

    def _secret(self) -> str:
        path = self.folder / "seed.json"
        if not path.exists():
            if any(self.folder.glob("results/*")):
                raise UserError(f"{path}: missing, so the marks cannot be repeated. Restore it")
            save(path, msgspec.json.encode(_Header(FORMAT, secrets.token_hex(16))))
        try:
            header = msgspec.json.decode(path.read_bytes(), type=_Header)
        except ValueError:
            header = _Header(FORMAT)
        if header.format > FORMAT:
            raise UserError(f"{path}: written by a newer mrdojo; upgrade to use these results")
        if not header.secret:
            raise UserError(f"{path}: damaged. Restore it, or grade into a new folder")
        return header.secret

    def get(self, key: str) -> ChallengeResult | None:
        try:
            return msgspec.json.decode(self._path(key).read_bytes(), type=ChallengeResult)
        except (OSError, ValueError):
            return None

    def put(self, key: str, result: ChallengeResult) -> None:
        save(self._path(key), msgspec.json.encode(result))

    def _path(self, key: str) -> Path:
        return self.folder / "results" / f"{key}.json"


@contextmanager
def open_store(out: Path) -> Iterator[Store]:
    """The store in a results folder, for one grading run at a time."""
    folder = out / FOLDER
    if not folder.is_dir() and any((out / name).exists() for name in ("grades.csv", "feedback")):
        raise UserError(f"{out}: holds grades that mrdojo did not write; choose another folder")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise UserError(f"{out}: another run is grading into this folder") from None
    try:
        store = Store(folder)
        remove_tree(store.scratch)
        yield store
    finally:
        remove_tree(folder / "scratch")
        lock.release()


def result_key(order: CheckRequest, settings: Settings) -> str:
    try:
        files = job_files(order.job)
    except JobTooLarge as refusal:
        files = {str(refusal): b""}
    conditions = settings, order.points, (order.job.parent / "mrjob.py").exists()
    checks = _checks_digest(order.challenge.folder, order.challenge.solution)
    encoded = msgspec.msgpack.encode([sorted(files.items()), conditions, checks])
    return hashlib.sha256(encoded).hexdigest()


@cache
def _checks_digest(challenge: Path, solution: Path) -> str:
    package = Path(mrdojo.__file__).parent
    kit = (path for part in _MARKING_PARTS for path in _files_in(package / part))
    paths = [*kit, *_files_in(challenge), *map(datasets.path_of, datasets.manifest()), solution]
    contents = [path.read_bytes() for path in paths if path.is_file()]
    return hashlib.sha256(msgspec.msgpack.encode([sys.version_info[:2], contents])).hexdigest()


def _files_in(folder: Path) -> Iterable[Path]:
    def counts(path: Path) -> bool:
        return not any(part.startswith((".", "__pyc")) for part in path.relative_to(folder).parts)

    return sorted(filter(counts, folder.rglob("*")))
