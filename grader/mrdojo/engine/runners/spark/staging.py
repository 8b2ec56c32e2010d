"""Gets a job and its input to where the workers can reach them."""

import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from mrdojo.engine.jobs.sources import job_files
from mrdojo.engine.messages import Plan
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.runners.spark.session import Session
from mrdojo.engine.runners.spark.storage import File, Storage
from mrdojo.engine.runners.spark.tasks import Bundle
from mrdojo.errors import UserError
from mrdojo.job.files import input_files


def ship(session: Session, launch: Launch, plan: Plan) -> Bundle:
    """Send the script, its helpers and its side files through Spark, as one file."""
    with tempfile.TemporaryDirectory(prefix="job-", dir=session.folder) as folder:
        program = launch.program(plan, Path(folder))
        for name, content in job_files(Path(program.script)).items():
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


def named_inputs(launch: Launch, plan: Plan) -> list[Path | str]:
    """Each input file's path, or else a URI or `-`. Needs no Spark, so a slip shows at once."""
    if not plan.inputs and sys.stdin.isatty():
        raise UserError("no input: name a file, a folder, a URI or a data set such as `inaugural`")
    named: list[Path | str] = []
    for name in plan.inputs or ["-"]:
        named += [name] if name == "-" or "://" in name else input_files([name])
    return named


def reachable(named: list[Path | str], launch: Launch, storage: Storage) -> list[File]:
    """The input files where they lie. Only a pipe, which one process can read, is copied."""
    files = []
    for source in named:
        if isinstance(source, str) and source != "-":
            files += storage.find(source)
        elif isinstance(source, Path) and source.resolve().is_file():
            path = source.absolute()
            files.append(File(str(path), path.resolve().as_uri(), path.stat().st_size))
        else:
            with tempfile.NamedTemporaryFile(dir=storage.session.folder) as copy:
                if source == "-":
                    shutil.copyfileobj(sys.stdin.buffer, copy)
                else:
                    with open(source, "rb") as pipe:
                        shutil.copyfileobj(pipe, copy)
                copy.flush()
                files.append(storage.upload(str(source), Path(copy.name)))
    for file in files:
        launch.refuse_to_overwrite(Path(file.name))
    return files
