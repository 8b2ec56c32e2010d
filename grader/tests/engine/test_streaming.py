"""Streaming scripts, and the steps of an MRJob that are commands."""

import shutil
from dataclasses import replace
from io import BytesIO

import pytest
from click.testing import CliRunner

from mrdojo.cli.run import run as run_command
from mrdojo.engine.results import explain
from mrdojo.engine.runners.launch import Launch, run_here
from mrdojo.engine.runners.scripts import Scripts
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import Schedule
from mrdojo.errors import UserError
from support import command, lines_of, mrdojo, write, write_job

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="needs sh, sort and the like")

MAP = """\
import sys
from splitting import split
for line in sys.stdin:
    print("reporter:counter:seen,lines,1", file=sys.stderr)
    for word in split(line):
        print(word, 1, sep="\\t")
"""
REDUCE = """\
#!/usr/bin/env python
import sys
from itertools import groupby
for word, lines in groupby(sys.stdin, lambda line: line.split("\\t")[0]):
    print(word, sum(int(line.split("\\t")[1]) for line in lines), sep="\\t")
"""
COUNTS = ["a\t3", "b\t2", "é\t1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write(tmp_path / "my code" / "map.py", "\ufeff" + MAP.replace("\n", "\r\n"))
    write(tmp_path / "my code" / "splitting.py", "split = str.split")
    write(tmp_path / "reduce", REDUCE.replace("\n", "\r\n"))
    write(tmp_path / "in", "\ufeffa b é\r\nb a\ra")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def workers():
    with WorkerPool(hash_seeds=2) as started:
        yield started


@pytest.fixture
def run(workers):
    def run(mapper, reducer="NONE", *args, combiner=None, **choices):
        """The output's lines, or the failure."""
        launch = Launch(Scripts(mapper, combiner, reducer), ["in", *args])
        plan = launch.plan(workers).start_up.plan
        choices["combiner"] = choices.pop("passes", "once")
        runner = launch.runner(workers, plan, Schedule(**choices))
        result = replace(runner, cores=1).run(launch.inputs(plan, workers.root))
        if result.failure:
            return result.failure
        return b"".join(piece.read() for piece in result.output).decode().splitlines()

    return run


def test_scripts_as_people_save_them():
    scripts = "--mapper", "'my code/map.py'", "--combiner", "reduce", "--reducer", "./reduce"
    finished = mrdojo("run", *scripts, "in", "-Dmapreduce.job.reduces=2")
    assert lines_of(finished) == COUNTS
    assert "2 reducers" in finished.stderr
    assert ["seen:", "lines", "3"] in [line.split() for line in finished.stderr.splitlines()]
    traced = mrdojo("trace", *scripts, "--combiner", "twice", "in").stdout
    assert "pass 2" in traced and "a  2  from [1, 1]" in traced and "nothing" not in traced


def test_the_records_are_those_of_a_pipeline(run, folder):
    write(folder / "in", "".join(f"{n * 7 % 13} x{n}\n" for n in range(100)))
    mapper, reducer = "cut -c1-2", "uniq -c"
    piped = command("sh", "-c", f"{mapper} in | LC_ALL=C sort | {reducer}")
    assert sorted(run(mapper, reducer, splits=3, reducers=3)) == lines_of(piped)


def test_the_schedule_reaches_scripts(run, folder):
    write(folder / "in", "k\t1\nk\t2\nk\t3\n")
    assert run("cat", "cut -f2", order="reversed") == ["3", "2", "1"]
    assert run("head -1", splits=3) != run("head -1") == ["k\t1"]
    for passes, line in [("skipped", "k\t1"), ("once", "k\t1+"), ("twice", "k\t1++")]:
        assert run("cat", "head -1", combiner="sed s/$/+/", passes=passes) == [line]
    write(folder / "hashing.py", "print(hash('text'))")
    assert len(set(run("hashing.py", splits=2))) == 1
    assert len(set(run("hashing.py", splits=2, mixed_hashes=True))) == 2


def test_a_side_file_must_be_declared_on_a_cluster(run, folder):
    write(folder / "side.txt", "side")
    write(folder / "reads.py", "print(open('side.txt').read())")
    assert run("reads.py") == ["side"]
    assert run("reads.py", "NONE", "--files", "side.txt", declared_files_only=True) == ["side"]
    failure = run("reads.py", declared_files_only=True)
    assert failure.error_type == "FileNotFoundError"
    assert 'File "reads.py", line 1' in explain(failure) and "In the mapper" in explain(failure)


def test_hadoops_settings(run, folder):
    write(folder / "in", "a.9\nb.1\na.10\n")
    write(folder / "note.sh", '#!/bin/sh\necho "$my_note" "$OTHER" $(cat)\n')
    settings = {
        "my.note": "hi",
        "mapreduce.map.output.key.field.separator": ".",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
        "mapreduce.job.output.key.comparator.class": "org.apache.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k2,2n",
    }
    args = [f"--jobconf={name}={value}" for name, value in settings.items()]
    args += ["--partitioner", "org.apache.KeyFieldBasedPartitioner", "--cmdenv", "OTHER=there"]
    lines = run("cat", "note.sh", *args, reducers=9)
    assert sorted(lines) == ["hi there a.9 a.10", "hi there b.1"]


def test_a_command_that_fails(run):
    assert "exited with status 1" in run("grep absent").message
    assert run("grep absent", "NONE", "-D", "stream.non.zero.exit.is.failure=false") == []
    assert "`absent.py` cannot be started" in run("absent.py").message


@pytest.mark.parametrize(
    "mapper, cause",
    [("sort | uniq", "needs a shell"), ("", "is empty"), ("grep 'a", "cannot be read")],
)
def test_a_command_that_cannot_be_meant_is_refused(mapper, cause):
    with pytest.raises(UserError, match=cause):
        Scripts(mapper, None, "cat")


def test_a_script_saved_as_utf16_is_told_so(run, folder):
    write(folder / "wide.py", "print('a')".encode("utf-16"))
    with pytest.raises(UserError, match="wide.py: saved as UTF-16"):
        run("wide.py")


@pytest.mark.parametrize("args", [[], ["--mapper", "cat", "in"], ["job.py", "--combiner", "cat"]])
def test_half_a_job_is_refused(args):
    result = CliRunner().invoke(run_command, args)
    assert result.exit_code == 2 and "--reducer" in result.output


def test_a_linejobs_filter_sees_the_docnos_as_it_does_under_mrjob(folder):
    body = """
    def mapper_pre_filter(self):
        return "grep -v ^0"
    def mapper(self, docno, line):
        yield docno, line
    """
    output = BytesIO()
    run_here(Launch(write_job(folder, body), ["in"]), output)
    assert output.getvalue() == b'11\t"b a"\n15\t"a"\n'
