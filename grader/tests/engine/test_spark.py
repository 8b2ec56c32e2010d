"""MRJobs and scripts on a real standalone Spark cluster, beside the embedded engine."""

import bz2
import gzip
import io
import json
import os
import shutil
import sys
import threading

import pytest

from mrdojo.catalog.challenges import find
from mrdojo.engine.results import explain
from mrdojo.engine.runners.scripts import Scripts
from mrdojo.engine.runners.spark.start import obstacle
from mrdojo.errors import UserError
from mrdojo.outputs.demo import command_line
from script_jobs import STOPWORD_JOIN, write_scripts
from spark_cluster import FEW_ROUNDS
from support import COUNTING, HALVING, write, write_job

pytestmark = [pytest.mark.slow, pytest.mark.skipif(obstacle() is not None, reason=str(obstacle()))]

LINES = """
def mapper_init(self):
    self.name = jobconf_from_env("mapreduce.map.input.file")
def mapper(self, docno, line):
    yield docno, [line, self.name]
"""


def values(lines):
    return [json.loads(line.split(b"\t")[1]) for line in lines]


# Between them, these use all that the engine has to carry over to Spark.
@pytest.mark.parametrize(
    "name",
    ["stopword-join", "reduce-side-join", "top-words", "next-word", "longest-silence", "tf-idf"]
    + ["word-ladder"],
)
def test_solutions_agree_with_the_embedded_engine(spark, name, tmp_path):
    challenge = find(name)
    case = challenge.module("model").real_data().with_options(**FEW_ROUNDS.get(challenge.id, {}))
    run, lines = spark.agreed(challenge.solution, *command_line(case, tmp_path))
    assert lines and all(len(s.reduces) > 1 for s in run.steps if s.step.has_reducer)
    assert max(len(step.maps) for step in run.steps) > 2
    if challenge.manifest.output.in_order:
        keys = [json.loads(line.split(b"\t")[0]) for line in lines]
        assert keys == list(challenge.model.solve(challenge.model.real_data()))


def test_docnos_across_odd_files(spark, tmp_path, monkeypatch):
    folder = tmp_path / "in"
    write(folder / "A, [1] {2} 100% é.txt", "\ufeffa\r\nb\rc\ufffd")
    write(folder / "a.GZ", gzip.compress(b"d\r\n"))
    write(folder / "b.bz2", bz2.compress(b"\ne"))
    write(folder / "c:empty", "")
    write(folder / "deeper" / "f", "f\n")
    write(folder / "_SUCCESS", "no")
    job, hidden = write_job(tmp_path, LINES), write(tmp_path / "_named", "g")
    run, lines = spark.agreed(job, folder, hidden)
    assert [line for line, _ in values(lines)] == ["a", "b", "c\ufffd", "d", "", "e", "f", "g"]

    (folder / "c:empty").unlink()  # Hadoop cannot list such a name.
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"g")))
    _, by_uri = spark.run(job, f"file://{folder}", "-")
    assert by_uri[:-1] == lines[:-1] and by_uri[-1] == b'19\t["g", "file:///-"]'


def test_a_cut_may_fall_on_any_byte(spark, tmp_path, monkeypatch):
    text = "\ufeffé\r\n\r\n\n\rb\r"
    monkeypatch.setattr("mrdojo.engine.runners.spark.runner.MIN_SPLITS", 100)
    run, _ = spark.agreed(write_job(tmp_path, LINES), write(tmp_path / "in", text))
    assert len(run.steps[0].maps) == len(text.encode())


def test_bytes_that_are_not_utf8_survive_a_plain_job(spark, tmp_path):
    body = """
    INPUT_PROTOCOL = OUTPUT_PROTOCOL = BytesValueProtocol
    def mapper(self, _, line):
        yield None, line
    """
    data = write(tmp_path / "in", b"caf\xe9\n\xf0\x9f\x98\n")
    _, lines = spark.agreed(write_job(tmp_path, body, base="MRJob"), data)
    assert lines == data.read_bytes().splitlines()


def test_tuple_keys_jobconf_side_files_and_helpers(spark, tmp_path):
    write(tmp_path / "helpers" / "naming.py", "def read(name):\n    return open(name).read()\n")
    write(tmp_path / "é.txt", "file")
    write(tmp_path / "more" / "in.txt", "folder")
    shutil.make_archive(tmp_path / "packed", "gztar", tmp_path / "more")
    body = """
    FILES, DIRS, ARCHIVES = ["é.txt"], ["more"], ["packed.tar.gz#unpacked"]
    def steps(self):
        return [
            MRStep(mapper=self.pairs, combiner=self.add, reducer=self.add),
            MRStep(reducer=self.describe, jobconf={"own.setting": "second"}),
        ]
    def pairs(self, _, line):
        self.increment_counter("seen", "lines")
        yield tuple(line.split()), 1
    def add(self, pair, counts):
        yield pair, sum(counts)
    def describe(self, pair, counts):
        sides = [read(name) for name in ("é.txt", "more/in.txt", "unpacked/in.txt")]
        yield pair, [sum(counts), jobconf_from_env("own.setting"), os.environ["X"], *sides]
    """
    job = write_job(tmp_path, body, top="from helpers.naming import read")
    run, lines = spark.agreed(job, write(tmp_path / "in", "a b\n" * 9), "--cmdenv", "X=y")
    assert values(lines) == [[9, "second", "y", "file", "folder", "folder"]]
    assert run.steps[0].counters() == {"seen": {"lines": 9}}


def test_pinned_reducers_key_fields_and_fresh_tasks(spark, tmp_path):
    body = """
    SORT_VALUES = True
    JOBCONF = {
        "mapreduce.job.reduces": 5,
        "mapreduce.job.output.key.comparator.class":
            "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
    }
    def mapper(self, _, line):
        yield "key", int(line)
    def reducer_init(self):
        sys.tasks = getattr(sys, "tasks", 0) + 1
        yield "tasks in this process", sys.tasks
    def reducer(self, key, numbers):
        yield key, list(numbers)
    """
    run, lines = spark.agreed(write_job(tmp_path, body), write(tmp_path / "in", "2\n10\n1\n9\n"))
    assert len(run.steps[0].reduces) == 5
    assert sorted(values(lines), key=str) == [1, [10, 9, 2, 1]]


def test_rounds(spark, tmp_path):
    run, lines = spark.agreed(write_job(tmp_path, HALVING), write(tmp_path / "in", "2\n3\n"))
    assert [step.round for step in run.steps] == [0, 1, 1, 2, 2, 0]
    assert sorted(values(lines)) == [[[1, 1], [2, 0]], [[1, 1], [2, 0]]]


def test_streaming_scripts(spark, tmp_path):
    write(tmp_path / "helper.py", "SUFFIX = open('side').read()")
    source = "import sys, helper\r\nfor line in sys.stdin: print(line.strip() + helper.SUFFIX)\r\n"
    scripts = Scripts(str(write(tmp_path / "map.py", source)), None, "uniq -c")
    text, side = write(tmp_path / "in", "é\nb\né\n"), write(tmp_path / "side", "!")
    _, lines = spark.agreed(scripts, text, "--files", side)
    assert sorted(line.decode().split() for line in lines) == [["1", "b!"], ["2", "é!"]]


def test_a_folder_of_scripts(spark, tmp_path):
    job, text = write_scripts(tmp_path / "job", STOPWORD_JOIN), write(tmp_path / "in", "é b\né\n")
    _, lines = spark.agreed(job, text, "--stopwords", write(tmp_path / "stop", "b"))
    assert lines == [b'"\\u00e9"\t2']


def test_mapper_raw_gets_each_file_whole_and_unpacked(spark, tmp_path):
    body = "def mapper_raw(self, path, uri):\n    yield uri, open(path, 'rb').read().hex()"
    files = write(tmp_path / "a.gz", gzip.compress(b"\xff\n\x00\n")), write(tmp_path / "b", "")
    assert values(spark.agreed(write_job(tmp_path, body), *files)[1]) == ["ff0a000a", ""]


def test_a_crash_reads_as_it_does_here_and_is_not_tried_again(spark, tmp_path):
    write(tmp_path / "helper.py", "def invert(text):\n    return 1 / int(text)\n")
    body = f"""
    def mapper(self, _, line):
        print(line, file=open({str(tmp_path / "seen")!r}, "a"), flush=True)
        yield line, invert(line)
    def reducer_init(self):
        open({str(tmp_path / "reduced")!r}, "w")
    """
    job = write_job(tmp_path, body, top="from helper import invert")
    run, lines = spark.agreed(job, write(tmp_path / "in", "1\n0\n2\n"))
    assert "ZeroDivisionError" in explain(run.failure) and not lines
    assert (tmp_path / "seen").read_text().count("0") == 2  # Once on each engine.
    assert not (tmp_path / "reduced").exists()


@pytest.mark.parametrize("statement", ["raise KeyError(key)", "os._exit(3)"])
def test_a_reducer_that_fails(spark, statement, tmp_path):
    job = write_job(tmp_path, f"def reducer(self, key, lines):\n    {statement}")
    assert spark.agreed(job, write(tmp_path / "in", "a"))[0].failure


def test_bad_input(spark, tmp_path):
    job, fine = write_job(tmp_path, COUNTING), write(tmp_path / "fine", "a\n")
    latin = write(tmp_path / "latin.txt", b"ok\n" * 9 + "café".encode("latin-1"))
    assert "not UTF-8 at byte 30" in spark.agreed(job, latin)[0].failure.message
    cut = write(tmp_path / "cut.gz", gzip.compress(b"word " * 1000)[:-12])
    assert f"{cut}: cannot be read" in spark.run(job, cut)[0].failure.message
    (tmp_path / "empty").mkdir()
    for inputs, message in [
        ([cut, fine], f"{cut}: cannot be read"),
        ([tmp_path / "absent"], "no such file"),
        ([f"file://{tmp_path}/absent"], "no such file"),
        ([tmp_path / "empty"], "holds no input files"),
        (["unheard://of/path"], 'No FileSystem for scheme "unheard"'),
    ]:
        with pytest.raises(UserError, match=message) as caught:
            spark.run(job, *inputs)
        assert "\tat " not in str(caught.value)
    with pytest.raises(UserError, match="cannot replace"):
        spark.run(job, f"file://{fine}", output_path=fine)


def test_the_shared_folder_is_used_and_then_cleared(spark, tmp_path, monkeypatch):
    shared = tmp_path / "shared, by [all]"
    monkeypatch.setenv("MRDOJO_SPARK_FOLDER", str(shared))
    body = f"def mapper(self, _, line):\n    yield line, len(os.listdir({str(shared)!r}))"
    _, lines = spark.run(write_job(tmp_path, body), write(tmp_path / "in", "a"))
    assert values(lines) == [1] and not os.listdir(shared)


def test_workers_with_the_wrong_python(spark, tmp_path, monkeypatch):
    job, text = write_job(tmp_path, COUNTING), write(tmp_path / "in", "a")
    bare = write(tmp_path / "python", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    for python, message in [(bare, "No module named 'mrjob'"), (tmp_path / "none", "Cannot run")]:
        monkeypatch.setattr(spark.session.context, "pythonExec", str(python))
        with pytest.raises(UserError, match=f"(?s){message}.*PYSPARK_PYTHON"):
            spark.run(job, text)


# The last two tests use up the cluster's workers.


def test_a_job_survives_a_worker_killed_half_way(spark, tmp_path):
    body = f"""
    def mapper(self, _, line):
        self.increment_counter("seen", "lines")
        print(line, file=open({str(tmp_path / "mapped")!r}, "a"), flush=True)
        yield line, 1
    def reducer_init(self):
        while not os.path.exists({str(tmp_path / "go")!r}):
            time.sleep(0.05)
    def reducer(self, line, counts):
        yield line, sum(counts)
    """
    job, text = write_job(tmp_path, body, top="import time"), write(tmp_path / "in", "a\nb\n" * 30)
    reducing = threading.Event()

    def progress(phase, share):
        if phase.endswith("reduce") and not reducing.is_set():
            reducing.set()
            spark.cluster.kill(spark.cluster.workers[0])
            write(tmp_path / "go", "")

    run, lines = spark.run(job, text, progress=progress)
    assert reducing.is_set() and values(lines) == [30, 30]
    assert run.steps[0].counters() == {"seen": {"lines": 60}}
    assert run.steps[0].figures()["input records"] == 60


def test_a_cluster_with_no_workers(spark, tmp_path):
    for worker in spark.cluster.workers:
        spark.cluster.kill(worker)
    spark.session.patience = 1
    with pytest.raises(UserError, match="no workers"):
        spark.run(write_job(tmp_path, COUNTING), write(tmp_path / "in", "a"))
