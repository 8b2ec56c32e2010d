"""Gets a job and its input to where the workers can reach them."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from mrdojo.engine.jobs.sources import job_files
from mrdojo.engine.messages import Plan
from mrdojo.engine.runners.launch import Input, Launch
from mrdojo.engine.runners.spark.session import Session
from mrdojo.engine.runners.spark.storage import File, Storage
from mrdojo.engine.runners.spark.tasks import Bundle


def ship(session: Session, launch: Launch, plan: Plan) -> Bundle:
    """Send the script, its helpers and its side files through Spark, as one file."""
    with tempfile.TemporaryDirectory(prefix="job-", dir=session.folder) as folder:
        program = launch.program(plan, Path(folder))
        code = {} if program.commands else job_files(Path(program.script))
        for name, content in code.items():
            path = Path(folder, "code", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Spark would unpack a file named .tar itself, in a way that it has deprecated.
        archive = Path(shutil.make_archive(folder, "tar", folder)).rename(f"{folder}.bundle")
    session.context.addFile(archive.as_uri())
    program = replace(
        program,
        script=f"code/{Path(program.script).name}",
        links={name: Path(path).name for name, path in program.links.items()},
        archives={name: Path(path).name for name, path in program.archives.items()},
    )
    return Bundle(archive.name, program)


def reachable(inputs: list[Input], storage: Storage) -> list[File]:
    """The input files where they lie. Only the copy of a pipe must move to shared storage."""
    files = []
    for name, path in inputs:
        if path is None:
            files += storage.find(name)
        elif path.parent == storage.session.folder:
            files.append(storage.upload(name, path))
        else:
            files.append(File(name, path.resolve().as_uri(), path.stat().st_size))
    return files
