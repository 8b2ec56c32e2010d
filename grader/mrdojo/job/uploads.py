"""Lets a side file have a `#` in its path. mrjob reads `PATH#NAME` as "upload PATH as NAME"."""

import os

import mrjob.job
import mrjob.runner
from mrjob.setup import parse_legacy_hash_path


def parse_upload(kind: str, path: str, must_name: str | None = None) -> dict[str, str | None]:
    """mrjob's description of a file to upload. A path that exists is taken as it is."""
    if "#" in path and os.path.exists(path):
        name = os.path.basename(os.path.normpath(path))
        return {"type": kind, "path": path, "name": name if must_name else None}
    upload: dict[str, str | None] = parse_legacy_hash_path(kind, path, must_name)
    return upload


def allow_hashes_in_paths() -> None:
    mrjob.job.parse_legacy_hash_path = parse_upload
    mrjob.runner.parse_legacy_hash_path = parse_upload
