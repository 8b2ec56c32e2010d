"""Under `run`, the map tasks of many small files take turns in a process. Each starts afresh."""

import os

import pytest

from mrdojo.engine.runners.reuse import FEW_TASKS
from support import mrdojo, records_of, write, write_job

FILES = FEW_TASKS + 12
pytestmark = pytest.mark.skipif(
    not hasattr(os, "fork"), reason="without fork, every task takes turns"
)


@pytest.fixture
def folder(tmp_path):
    for number in range(FILES):
        write(tmp_path / "in" / f"{number:02}.txt", "ab\ncd\n")
    return tmp_path


def test_each_file_has_its_own_job_name_and_docnos(folder):
    body = """
    lines_seen = []
    def mapper(self, docno, line):
        self.lines_seen.append(line)
        name = os.path.basename(jobconf_from_env("mapreduce.map.input.file"))
        yield docno, [name, len(self.lines_seen), os.getpid()]
    """
    records = records_of(mrdojo("run", write_job(folder, body), "in", cwd=folder))
    assert {docno: value[:2] for docno, value in records.items()} == {
        6 * number + 3 * line: [f"{number:02}.txt", line + 1]
        for number in range(FILES)
        for line in range(2)
    }
    if os.cpu_count() < FILES - FEW_TASKS:
        assert len({value[2] for value in records.values()}) < FILES


@pytest.mark.slow
@pytest.mark.parametrize("module", ["helper", "library", "colorsys", "os", "builtins"])
def test_no_module_carries_anything_to_the_next_file(module, folder):
    write(folder / "job" / "helper.py", "")
    write(folder / "installed" / "library.py", "")
    body = f"""
    def mapper_final(self):
        {module}.tasks = getattr({module}, "tasks", 0) + 1
        yield "most tasks seen", {module}.tasks
    def mapper(self, docno, line):
        pass
    def reducer(self, key, counts):
        yield key, max(counts)
    """
    job = write_job(folder / "job", body, top=f"import {module}")
    paths = [str(folder / "installed"), os.environ.get("PYTHONPATH", "")]
    finished = mrdojo("run", job, "in", cwd=folder, env={"PYTHONPATH": os.pathsep.join(paths)})
    assert records_of(finished) == {"most tasks seen": 1}
