"""`mrdojo run`, and the solutions on mrjob's own runners."""

import bz2
import gzip
import json
import os

import pytest

from mrdojo.catalog.challenges import find
from mrdojo.catalog.example import read_example
from mrdojo.checks.inherited import in_several_files
from mrdojo.job.linejob import zip_for_workers
from mrdojo.judge.compare import same
from mrdojo.outputs.demo import command_line
from support import (
    COUNTING,
    assert_clear_error,
    each_challenge,
    lines_of,
    mrdojo,
    python,
    records_of,
    write,
    write_job,
)

INDEX = find("inverted-index").solution
RUNNERS = {
    "engine": lambda *args, **options: mrdojo("run", *args, **options),
    "no fork": lambda *args, **options: mrdojo(
        "run", *args, env={"MRDOJO_NO_FORK": "1"}, **options
    ),
    "inline": lambda *args, **options: python(*args, "--no-conf", **options),
    "local": lambda *args, **options: python(*args, "-rlocal", "--num-cores=1", **options),
}
engine_and_inline = pytest.mark.parametrize("run", [RUNNERS["engine"], RUNNERS["inline"]])


@pytest.mark.slow
@each_challenge
def test_solutions_agree_on_every_runner(challenge, tmp_path):
    case = in_several_files(read_example(challenge.readme).case, challenge.input_kind)
    args = command_line(case, tmp_path)
    # The other two start a Python for each task, so a few challenges stand for them all.
    names = RUNNERS if challenge.manifest.demo else ("engine", "inline")
    outputs = [RUNNERS[name](challenge.solution, *args) for name in names]
    assert same(dict(challenge.module("model").solve(case)), records_of(outputs[0]))
    assert all(lines_of(output) == lines_of(outputs[0]) for output in outputs)
    if challenge.manifest.output.in_order:
        in_order = [f"{json.dumps(k)}\t{v}" for k, v in challenge.model.solve(case).items()]
        assert all(output.stdout.splitlines() == in_order for output in outputs)


@pytest.mark.slow
@each_challenge
def test_solutions_give_nothing_for_an_empty_file(challenge, tmp_path):
    case = read_example(challenge.readme).case
    case.files = dict.fromkeys(case.files, "")
    records = records_of(mrdojo("run", challenge.solution, *command_line(case, tmp_path)))
    # A search reaches its start even so.
    assert records == ({case.options["start"]: 0} if "start" in case.options else {})


@pytest.mark.slow
@engine_and_inline
def test_docnos_across_a_folder_of_odd_files(run, tmp_path):
    write(tmp_path / "in" / "B.txt", "\ufeffa\r\nb\rc")
    write(tmp_path / "in" / "a.gz", gzip.compress(b"d\n"))
    write(tmp_path / "in" / "b.bz2", bz2.compress(b"\ne"))
    write(tmp_path / "in" / "c.txt", "")
    write(tmp_path / "in" / "_SUCCESS", "no")
    write(tmp_path / "in" / ".hidden", "no")
    body = """
    def mapper_init(self):
        self.name = os.path.basename(jobconf_from_env("mapreduce.map.input.file", ""))
    def mapper(self, docno, line):
        yield docno, [line, self.name]
    """
    assert records_of(run(write_job(tmp_path, body), "in", "-", cwd=tmp_path, stdin="f\n")) == {
        0: ["a", "B.txt"],
        6: ["b", "B.txt"],
        8: ["c", "B.txt"],
        9: ["d", "a.gz"],
        11: ["", "b.bz2"],
        12: ["e", "b.bz2"],
        13: ["f", "-"],
    }


@pytest.mark.slow
@pytest.mark.parametrize("runner", ["engine", "no fork"])
def test_several_splits_of_a_data_set(runner):
    finished = RUNNERS[runner](INDEX, "inaugural")
    model = find("inverted-index").module("model")
    assert records_of(finished) == model.solve(model.real_data())
    assert "2,995" in finished.stderr


def test_a_side_file_may_be_a_data_set():
    job = find("stopword-join").solution
    counts = records_of(mrdojo("run", job, "--stopwords", "stopwords", "phrases"))
    assert "the" not in counts and counts["war"] == 3


@pytest.mark.slow
@engine_and_inline
def test_bad_input_gets_one_clear_message(run, tmp_path):
    write(tmp_path / "latin.txt", "ok\ncafé".encode("latin-1"))
    write(tmp_path / "rows.tsv", "fine\t3\nbroken row\n")
    write(tmp_path / "cut.gz", gzip.compress(b"word " * 1000)[:-12])
    anagrams, ngrams, join = (
        find(name).solution for name in ("anagram-groups", "ngram-counts", "stopword-join")
    )
    for args, phrases in [
        ([INDEX, "absent.txt"], ["absent.txt", "no such file"]),
        ([INDEX, "latin.txt"], ["latin.txt", "byte 6", "mrdojo convert"]),
        ([INDEX, "cut.gz"], ["cut.gz", "cannot be read"]),
        ([anagrams, "rows.tsv"], ["rows.tsv", "'broken row' is not an ngram row"]),
        ([ngrams, "rows.tsv", "--n", "0"], ["--n", "invalid choice"]),
        ([join, "rows.tsv", "--stopwords", "absent.txt"], ["absent.txt", "no such file"]),
    ]:
        assert_clear_error(run(*args, cwd=tmp_path), *phrases)


def test_a_crash_shows_the_jobs_frames_and_line_and_keeps_the_old_output(tmp_path):
    write(tmp_path / "helper.py", "def invert(text):\n    return 1 / int(text)\n")
    body = "def mapper(self, _, line):\n    print('saw', line)\n    yield line, invert(line)"
    job = write_job(tmp_path, body, top="from helper import invert")
    output = write(tmp_path / "out.txt", "old")
    finished = mrdojo("run", job, write(tmp_path / "in.txt", "1\n0\n2\n"), "-o", output)
    assert_clear_error(finished, "helper.py", "ZeroDivisionError", "in.txt, byte 2", "saw 0")
    assert "mrdojo/engine" not in finished.stderr and "mrjob/job.py" not in finished.stderr
    assert output.read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["helper.py", "in.txt", "job.py", "out.txt"]


@pytest.mark.slow
def test_the_output_cannot_replace_what_the_run_reads(tmp_path):
    job, text = write_job(tmp_path, COUNTING), write(tmp_path / "in.txt", "a a\n")
    for target in (job, text):
        before = target.read_bytes()
        assert_clear_error(mrdojo("run", job, text, "-o", target), "cannot replace")
        assert target.read_bytes() == before
    assert lines_of(mrdojo("run", job, text, "-o", tmp_path / "out")) == []
    assert (tmp_path / "out").read_text() == '"a"\t2\n'


def test_prints_are_capped_and_stay_out_of_the_output(tmp_path):
    body = "def mapper_init(self):\n    print('\\x1b[2J' * 99999)\n    os.write(1, b'x')" + COUNTING
    finished = mrdojo("run", write_job(tmp_path, body), stdin="a a\n")
    assert records_of(finished) == {"a": 2}
    assert "\\x1b[2J" in finished.stderr and "\x1b" not in finished.stderr
    assert len(finished.stderr) < 10_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "body, name",
    [
        ("def spark(self, source, target):\n    pass", "SparkStep"),
        ("HADOOP_INPUT_FORMAT = 'Whole'" + COUNTING, "HADOOP_INPUT_FORMAT"),
        ("PARTITIONER = 'com.example.Own'" + COUNTING, "com.example.Own"),
    ],
)
def test_what_cannot_be_modelled_is_refused_by_name(body, name, tmp_path):
    assert_clear_error(mrdojo("run", write_job(tmp_path, body), "phrases"), "not support", name)


def test_a_mapper_can_be_run_by_hand():
    finished = python(INDEX, "--mapper", stdin="a\nb\n")
    assert lines_of(finished) == ['"a"\t[0, 1]', '"b"\t[2, 1]']


def test_the_command_leaves_the_slow_import_of_mrjob_to_its_workers():
    code = "import sys, mrdojo.engine.runners.launch; print('mrjob' in sys.modules)"
    assert python("-c", code).stdout.strip() == "False"


def test_the_zip_for_a_clusters_workers_has_all_that_a_task_imports(tmp_path):
    archive = zip_for_workers(tmp_path, "engine")
    program = (
        f"import sys; sys.path.insert(0, {archive!r}); "
        "import mrdojo.engine.task.attempt, mrdojo.engine.jobs.commands, mrdojo.job; "
        "print(mrdojo.__file__, 'chardet' in sys.modules)"
    )
    finished = python("-c", program, cwd=tmp_path)
    assert finished.stdout.split() == [f"{archive}/mrdojo/__init__.py", "False"], finished.stderr
