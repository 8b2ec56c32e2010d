"""Files as Spark sees them, through Hadoop's file systems: finding, reading and writing."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

from py4j.protocol import Py4JError
from pyspark import RDD
from pyspark.serializers import NoOpSerializer

from mrdojo.engine.runners.spark.session import SHARING, Session
from mrdojo.errors import UserError
from mrdojo.job.files import UNPACKERS


@dataclass
class File:
    name: str  # as the job and its messages know it
    uri: str
    size: int

    @property
    def is_packed(self) -> bool:
        return Path(self.name).suffix.lower() in UNPACKERS


@dataclass
class Range:
    """Stands for the lines that start within these bytes of a file."""

    file: File
    start: int
    length: int


class Storage:
    """One run's access to files, and its folder that every node sees."""

    def __init__(self, session: Session) -> None:
        self.session, self.jvm = session, session.jvm
        self.java: Any = session.context._jsc
        self.conf = self.java.hadoopConfiguration()
        self.path = self.jvm.org.apache.hadoop.fs.Path
        parent = os.environ.get("MRDOJO_SPARK_FOLDER", "")
        if not parent and session.master.is_on_this_machine:
            parent = str(session.folder)
        if parent and ":/" not in parent:
            parent = f"file:{Path(parent).absolute().as_posix()}"
        # Hadoop takes "." as the user's folder in HDFS or, without HDFS, the current folder.
        folder = self.path(parent or ".", f"_mrdojo-{uuid.uuid4().hex}")
        self.system = folder.getFileSystem(self.conf)
        self.folder = self.system.makeQualified(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Py4JError, OSError):
            self.system.delete(self.folder, True)

    def find(self, uri: str) -> list[File]:
        """The files that a URI stands for, by the same rules as for paths."""
        path = self.path(uri)
        system = path.getFileSystem(self.conf)
        found = [system.getFileStatus(path)] if system.exists(path) else system.globStatus(path)
        if not found:
            raise UserError(f"{uri}: no such file or folder")

        def files(statuses: Any) -> Iterator[File]:
            for status in sorted(statuses, key=lambda status: status.getPath().toString()):
                path = status.getPath()
                if status.isDirectory():
                    inside = system.listStatus(path)
                    yield from files(s for s in inside if s.getPath().getName()[0] not in "._")
                else:
                    name = path.toString().removeprefix("file:")
                    yield File(name, path.toUri().toString(), status.getLen())

        return list(files(found))

    def upload(self, name: str, local: Path) -> File:
        target = self.path(self.folder, local.name)
        self.system.copyFromLocalFile(self._path_of(local.as_uri()), target)
        return File(name, target.toUri().toString(), local.stat().st_size)

    def download(self, file: File, output: BinaryIO) -> None:
        copy = self.session.folder / "part"
        self.system.copyToLocalFile(
            False, self._path_of(file.uri), self._path_of(copy.as_uri()), True
        )
        with open(copy, "rb") as stream:
            shutil.copyfileobj(stream, output)
        copy.unlink()

    def read(self, ranges: list[Range]) -> RDD[bytes]:
        """A partition for each range: its first line's offset, then its bytes."""
        conf = self.jvm.org.apache.hadoop.conf.Configuration(self.conf)
        conf.set("mrdojo.splits", "\n".join(f"{r.file.uri} {r.start} {r.length}" for r in ranges))
        anything = self._class("java.lang.Object")
        reader = self._class("mrdojo.RawFiles$Input")
        pairs = self.java.newAPIHadoopRDD(conf, reader, anything, anything)
        return RDD(pairs.values(), self.session.context, NoOpSerializer())

    def write(self, chunks: RDD[bytes], name: str) -> None:
        """Have the executors write a part file for each partition."""
        chunks._bypass_serializer = True  # type: ignore[attr-defined]
        anything = self._class("java.lang.Object")
        writer = self._class("mrdojo.RawFiles$Output")
        folder = self.path(self.folder, name).toString()
        pairs = chunks._jrdd.zipWithUniqueId()  # Only pairs can be saved.
        pairs.saveAsNewAPIHadoopFile(folder, anything, anything, writer, self.conf)

    def parts(self, name: str, sizes: list[int]) -> list[File]:
        """What `write` wrote, which must be as large as the tasks said."""
        folder = self.path(self.folder, name).toString()
        files = sorted(self.find(folder), key=lambda file: (len(file.name), file.name))
        if [file.size for file in files] != sizes:
            raise UserError(
                f"{folder}: what the workers wrote there is not visible here. {SHARING}"
            )
        return files

    def remove(self, name: str) -> None:
        self.system.delete(self.path(self.folder, name), True)

    def _path_of(self, uri: str) -> Any:
        return self.path(self.jvm.java.net.URI(uri))

    def _class(self, name: str) -> Any:
        return self.jvm.Thread.currentThread().getContextClassLoader().loadClass(name)
