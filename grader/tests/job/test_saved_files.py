"""Commands give the clean file's result for a file as people really save and name it."""

import pytest
from click.testing import CliRunner

from mrdojo.catalog.challenges import find
from mrdojo.catalog.course import read_course
from mrdojo.cli import main
from mrdojo.engine.jobs.sources import job_files
from mrdojo.engine.messages import Program, Request
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.outputs.records import read_records
from support import check, job_source, mrdojo, python, records_of, solution_of, write

each_encoding = pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])


@each_encoding
def test_a_course_file(tmp_path, encoding):
    (tmp_path / "énoncés").mkdir()
    text = 'private = ["énoncés"]\r\nchallenges = ["tf-idf"]\r\n'
    course = read_course(write(tmp_path / "course.toml", text.encode(encoding)))
    assert (course.file.private, course.file.challenges) == (["énoncés"], ["tf-idf"])


@each_encoding
def test_saved_output(tmp_path, encoding):
    saved = write(tmp_path / "counts.txt", '"café"\t2\r\n"the"\t1\r\n'.encode(encoding))
    assert list(read_records(saved)) == [("café", 2), ("the", 1)]


@each_encoding
def test_a_job_and_its_helper(tmp_path, encoding):
    write(tmp_path / "helper.py", 'WORD = "café"\r\n'.encode(encoding))
    files = job_files(write(tmp_path / "job.py", "import helper\r\n".encode(encoding)))
    names = {}
    exec(files["helper.py"], names)
    assert names["WORD"] == "café"


@each_encoding
def test_convert_makes_a_utf8_copy_and_replaces_nothing(tmp_path, encoding):
    old = write(tmp_path / "old.txt", "un café\r\nnoir\r\n".encode(encoding))
    arguments = ["convert", str(old), str(tmp_path / "new.txt")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert (tmp_path / "new.txt").read_bytes() == "un café\nnoir\n".encode()
    assert "already exists" in CliRunner().invoke(main, arguments).stderr


def test_convert_can_be_told_an_encoding_that_it_is_unsure_of(tmp_path):
    old, new = write(tmp_path / "old.txt", "Kamiński\r\n".encode("cp1250")), tmp_path / "new.txt"

    def convert(*options):
        return CliRunner().invoke(main, ["convert", *options, str(old), str(new)])

    assert "--encoding NAME" in convert().stderr
    assert "no such encoding" in convert("--encoding", "polish").stderr
    assert "no such encoding" in convert("--encoding", "zip").stderr
    assert "not saved as utf-8" in convert("--encoding", "utf-8").stderr
    assert not new.exists()
    assert convert("--encoding", "cp1250").exit_code == 0
    assert new.read_bytes() == "Kamiński\n".encode()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["run", "inline", "local"])
def test_a_utf16_side_file_with_a_hash_in_its_path(tmp_path, way):
    write(tmp_path / "in.txt", "the café is open\n")
    write(tmp_path / "C# course" / "list #2.txt", "the\r\nCafé\r\n".encode("utf-16"))
    arguments = [find("stopword-join").solution, "in.txt", "--stopwords", "C# course/list #2.txt"]
    if way == "run":
        finished = mrdojo("run", *arguments, cwd=tmp_path)
    else:
        finished = python(*arguments, "-r", way, cwd=tmp_path)
    assert records_of(finished) == {"is": 1, "open": 1}


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-16", "cp1251"])
def test_a_graded_job_reads_its_own_side_file(tmp_path, encoding):
    write(
        tmp_path / "units.txt", "и\r\nв\r\nне\r\nна\r\nчто\r\nон\r\nкак\r\nэто\r\n".encode(encoding)
    )
    source = solution_of("word-count", "yield word, 1", "yield word, self.unit").replace(
        "    def mapper(",
        "    FILES = ['units.txt']\n"
        "    def mapper_init(self): self.unit = list(read_lines('units.txt')).count('как')\n"
        "    def mapper(",
    )
    job = write(tmp_path / "job.py", "from mrdojo.job import read_lines\n" + source)
    assert check("word-count", job)[1]["score"] == 10


@pytest.mark.slow
@pytest.mark.parametrize("no_fork", ["", "1"])
@pytest.mark.parametrize("side_files", [{}, {"list.txt": b"the"}], ids=["none", "a side file"])
def test_only_a_job_with_side_files_starts_with_the_decoder(monkeypatch, side_files, no_fork):
    monkeypatch.setenv("MRDOJO_NO_FORK", no_fork)
    top = f"assert ('chardet' in sys.modules) == {bool(side_files)}"
    files = {"job.py": job_source("def mapper(self, _, line): yield 1, 1", top=top).encode()}
    with WorkerPool() as workers:
        outcome = workers.call(Request(Program("job.py", [], files | side_files)))
    assert outcome.failure is None
