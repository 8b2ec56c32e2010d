"""Replaces a results folder's tables and pages, but never anything that a person wrote."""

from pathlib import Path

from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom.adjustments import FILE_NAME as ADJUSTMENTS
from mrdojo.classroom.folder.record import Record, save_record
from mrdojo.errors import UserError
from mrdojo.saving import remove, save_all


def refuse_to_lose_edits(out: Path, record: Record, new_names: tuple[str, ...] = ()) -> None:
    edited = []
    for name in sorted({*record.written, *new_names}):
        path = out / name
        digest = digest_of(path)
        if path.exists() and not digest:
            raise UserError(f"{path}: cannot be read. If it is open in Excel, close it")
        if digest and digest not in record.written.get(name, []):
            edited.append(str(path))
    if edited:
        raise UserError(
            f"{', '.join(edited)}: changed by hand or by another program, and grading would write "
            f"over that. Put any scores and notes into {out / ADJUSTMENTS}, where they last. Then "
            "rename or delete the changed file, and run this again"
        )


def publish(drafts: Path, out: Path, record: Record) -> None:
    """Make the results folder hold the drafts, and no file of an earlier run."""
    paths = sorted(path for path in drafts.rglob("*") if path.is_file())
    digests = {path.relative_to(drafts).as_posix(): digest_of(path) for path in paths}
    changed = [name for name, digest in digests.items() if digest_of(out / name) != digest]
    refuse_to_lose_edits(out, record, tuple(changed))
    # If the run stops part-way, the next one must know both versions of a file for its own.
    for name in changed:
        record.written.setdefault(name, []).append(digests[name])
    save_record(out, record)
    # The tables go first: if one of them is open in Excel, it is best to stop before the pages.
    changed.sort(key=lambda name: not name.endswith(".csv"))
    for name in record.written.keys() - digests.keys():
        remove(out / name)
    save_all({out / name: (drafts / name).read_bytes() for name in changed})
    record.written = {name: [digest] for name, digest in digests.items()}
