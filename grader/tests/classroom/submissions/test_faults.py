"""Ambiguous, damaged and oversized submissions."""

import io
import random
import stat
import tarfile
import zipfile

import pytest

from mrdojo.classroom.submissions import limits, unpack
from mrdojo.classroom.submissions.download import read_class
from mrdojo.errors import UserError
from uploads import (
    COURSE,
    JOB,
    contents,
    jobs,
    notebook,
    read_path,
    tarred,
    unused,
    why_held,
    work,
    write,
    zipped,
)


@pytest.fixture
def read_folder(tmp_path):
    return lambda files: read_path(write(tmp_path / "class", files))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({JOB: "a", "inverted_index (1).py": "b"}, "jobs differ"),
        ({JOB: "a", "any.ipynb": notebook(f"%%writefile {JOB}\nb")}, "jobs differ"),
        ({f"a/{JOB}": "import h", f"b/{JOB}": "import h", "a/h.py": "1", "b/h.py": "2"}, "helper"),
        ({"any.ipynb": notebook(f"%%writefile {JOB}\nb")[:-3]}, "damaged notebook"),
        ({"inverted_index.ipynb": "[]"}, "damaged notebook"),
        ({"inverted_index.ipynb": notebook("x = 1")}, "no job class"),
        ({"hw.zip": zipped({JOB: "a"})[:-9]}, "damaged"),
        ({"hw.zip": zipped({JOB: "abc"}, zipfile.ZIP_STORED).replace(b"abc", b"abd")}, "damaged"),
        ({"hw.zip": zipped({JOB: "a"}, zipfile.ZIP_BZIP2)}, "Deflate"),
        ({"hw.tgz": tarred({JOB: "a"})[:-30]}, "damaged"),
        ({"hw.tar.xz": tarred({JOB: "a"}, "gz")}, "damaged"),
        ({"hw.tgz": tarred({f"../{JOB}": "a"})}, "leads out"),
        ({"hw.tgz": tarred({"x" * (9 << 20): "a"})}, "too many files"),
        ({"hw.zip": zipped({f"../../{JOB}": "a"})}, "leads out"),
        ({"hw.zip": zipped({f"{n}.txt": "" for n in range(2001)})}, "2,000 files"),
        ({"hw.zip": zipped({"a/" * 40 + JOB: ""})}, "30 deep"),
        (
            {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": b""})})})},
            "3 archives deep",
        ),
    ],
)
def test_a_problem_is_one_students_alone(read_folder, files, problem):
    intake = read_folder({f"s1/{name}": file for name, file in files.items()} | {f"s2/{JOB}": "ok"})
    assert problem in why_held(intake.students[0])
    assert jobs(intake) == {"s1": None, "s2": "ok"}


def test_an_unrelated_damaged_file_is_only_listed(read_folder):
    intake = read_folder({f"s1/{JOB}": "one", "s1/photos.zip": "no zip"})
    assert jobs(intake) == {"s1": "one"}
    assert unused(intake) == ["s1/photos.zip"]


@pytest.mark.parametrize(("declared", "problem"), [(200 << 20, "100 MB"), (5, "damaged")])
def test_a_zip_cannot_unpack_to_more_than_it_declares(read_folder, declared, problem):
    archive = bytearray(zipped({JOB: bytes(1 << 20)}))
    size_field = archive.rindex(b"PK\1\2") + 24
    archive[size_field : size_field + 4] = declared.to_bytes(4, "little")
    assert problem in why_held(read_folder({"s1.zip": bytes(archive)}).students[0])


def test_a_tar_file_cannot_unpack_without_end(read_folder, monkeypatch):
    monkeypatch.setattr(limits, "STUDENT_ARCHIVE_BYTES", 1 << 20)
    intake = read_folder({"s1.tar.gz": tarred({".git/zeros": bytes(3 << 20)})})
    assert "over the limit" in why_held(intake.students[0])


def test_a_link_in_a_tar_file_is_not_followed(read_folder):
    link = tarfile.TarInfo(JOB)
    link.type, link.linkname = tarfile.SYMTYPE, "notes.txt"
    intake = read_folder({"s1.tar": tarred({link: "", "notes.txt": "x"}, "")})
    assert "is a link" in why_held(intake.students[0])


def test_a_huge_index_is_refused_unread(read_folder, monkeypatch):
    monkeypatch.setattr(limits, "STUDENT_INDEX_BYTES", 1000)
    intake = read_folder({"s1.zip": zipped({f".git/{n}": "" for n in range(100)})})
    assert "too many files" in why_held(intake.students[0])


def test_links_are_never_followed(tmp_path):
    link = zipfile.ZipInfo(JOB)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {f"s1/{JOB}": "one", f"s2/{JOB}": "import h", "s3.zip": zipped({link: f"../s1/{JOB}"})}
    source = write(tmp_path / "class", files)
    (source / "s1/other").symlink_to(source / "s2")
    (source / "s2/h.py").symlink_to(source / "s1" / JOB)
    one, two, three = read_path(source).students
    assert contents(work(one).job.parent) == {JOB: b"one"}
    assert "is a link" in why_held(two) and "is a link" in why_held(three)


def test_utf8_names_without_the_flag(tmp_path):
    archive = zipped({f"XXl/{JOB}": "one"}).replace(b"XXl", "él".encode())
    assert jobs(read_path(write(tmp_path, {"c.zip": archive}) / "c.zip")) == {"él": "one"}


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        ({}, "gone", "no such file"),
        ({"c.zip": "text"}, "c.zip", "damaged"),
        ({"c/submission_metadata.yml": "a: [", f"c/a/{JOB}": ""}, "c", "damaged submission_meta"),
        ({f"c/{JOB}": ""}, "c", "no student's work"),
        ({f"c/challenges/inverted_index/{JOB}": ""}, "c", "one student's work"),
    ],
)
def test_a_source_that_is_no_class(tmp_path, files, given, message):
    with pytest.raises(UserError, match=message):
        read_path(write(tmp_path, files) / given)


def test_scratch_may_not_lie_among_the_submissions(tmp_path):
    with pytest.raises(UserError, match="among the submissions"):
        read_class(write(tmp_path, {f"s1/{JOB}": ""}), COURSE, tmp_path / "out")


@pytest.mark.slow
def test_randomly_damaged_zips_never_give_another_job(read_folder):
    chance = random.Random(0)
    files = {}
    for number in range(300):
        archive = bytearray(zipped({f"hw/{JOB}": "the job", "hw/é.txt": "data"}))
        for _ in range(3):
            archive[chance.randrange(len(archive))] = chance.randrange(256)
        files[f"s{number}.zip"] = bytes(archive)
    found = jobs(read_folder(files))
    assert len(found) == 300 and set(found.values()) == {"the job", None}


@pytest.mark.slow
def test_a_tar_file_whose_headers_multiply_is_read_under_a_cap_on_memory(read_folder, monkeypatch):
    monkeypatch.setattr(limits, "READING_BYTES", 50 << 20)
    packed = io.BytesIO()
    for_every_member = {f"key{number}": "" for number in range(20_000)}
    with tarfile.open(fileobj=packed, mode="w:gz", pax_headers=for_every_member) as archive:
        for number in range(2000):
            archive.addfile(tarfile.TarInfo(str(number)))
    files = {"s1.tar.gz": packed.getvalue(), "s2/x.tgz": packed.getvalue(), f"s2/{JOB}": "ok"}
    intake = read_folder(files)
    assert "MB of memory to open" in why_held(intake.students[0])
    assert jobs(intake) == {"s1": None, "s2": "ok"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "reason"), [("while True: pass", "could not be read in 1 s"), ("1 / 0", "ZeroDiv")]
)
def test_whatever_an_upload_does_to_the_reader_holds_only_its_mark(
    read_folder, monkeypatch, fault, reason
):
    monkeypatch.setattr(limits, "READING_SECONDS", 1)
    monkeypatch.setattr(unpack, "job_from_cells", lambda cells: exec(fault))
    intake = read_folder({"s1/a.ipynb": notebook("x = 1"), f"s2/{JOB}": "ok"})
    assert reason in why_held(intake.students[0]) and jobs(intake) == {"s1": None, "s2": "ok"}
