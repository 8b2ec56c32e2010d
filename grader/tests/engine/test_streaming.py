"""Streaming scripts, and the steps of an MRJob that are commands."""

import shutil
from dataclasses import replace
from io import BytesIO

import pytest
from click.testing import CliRunner

from mrdojo.cli.run import run as run_command
from mrdojo.engine.jobs.commands import MAX_UNREAD_BYTES, UNREAD_INPUT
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


@pytest.mark.slow
def test_scripts_as_people_save_them():
    scripts = "--mapper", "'my code/map.py'", "--combiner", "reduce", "--reducer", "./reduce"
    finished = mrdojo("run", *scripts, "in", "-Dmapreduce.job.reduces=2")
    assert lines_of(finished) == COUNTS
    assert "2 reducers" in finished.stderr
    assert ["seen:", "lines", "3"] in [line.split() for line in finished.stderr.splitlines()]
    traced = mrdojo("trace", *scripts, "--combiner", "twice", "in").stdout
    assert "pass 2" in traced and "a  2  from [1, 1]" in traced and "nothing" not in traced


@pytest.mark.slow
def test_the_records_are_those_of_a_pipeline(run, folder):
    write(folder / "in", "".join(f"{n * 7 % 13} x{n}\n" for n in range(100)))
    mapper, reducer = "cut -c1-2", "uniq -c"
    piped = command("sh", "-c", f"{mapper} in | LC_ALL=C sort | {reducer}")
    assert sorted(run(mapper, reducer, splits=3, reducers=3)) == [
        f"{line}\t" for line in lines_of(piped)
    ]


@pytest.mark.slow
def test_the_schedule_reaches_scripts(run, folder):
    write(folder / "in", "k\t1\nk\t2\nk\t3\n")
    assert run("cat", "cut -f2", order="reversed") == ["3\t", "2\t", "1\t"]
    assert run("head -1", splits=3) != run("head -1") == ["k\t1"]
    for passes, line in [("skipped", "k\t1"), ("once", "k\t1+"), ("twice", "k\t1++")]:
        assert run("cat", "head -1", combiner="sed s/$/+/", passes=passes) == [line]
    write(folder / "hashing.py", "print(hash('text'))")
    assert len(set(run("hashing.py", splits=2))) == 1
    assert len(set(run("hashing.py", splits=2, mixed_hashes=True))) == 2


def test_a_side_file_must_be_declared_on_a_cluster(run, folder):
    write(folder / "side.txt", "side")
    write(folder / "reads.py", "print(open('side.txt').read(), 1, sep='\\t')")
    assert run("reads.py") == ["side\t1"]
    assert run("reads.py", "NONE", "--files", "side.txt", declared_files_only=True) == ["side\t1"]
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
    assert sorted(lines) == ["hi there a.9 a.10\t", "hi there b.1\t"]


def test_a_command_that_fails(run):
    assert "exited with status 1" in run("grep absent").message
    assert run("grep absent", "NONE", "-D", "stream.non.zero.exit.is.failure=false") == []
    assert "`absent.py` cannot be started" in run("absent.py").message


@pytest.mark.parametrize(
    "mapper, cause",
    [
        ("sort | uniq", "needs a shell.*sh -c 'sort | uniq'"),
        ("awk '{print $1}' | uniq", "needs a shell.*in a shell script"),
        ("", "is empty"),
        ("grep 'a", "cannot be read"),
        ("grep ''", "empty pair of quotes"),
        ("my code/map.py", "quotes of its own.*\"'my code/map.py'\""),
        ("python3 my\\ code/map.py -v", "\"python3 'my code/map.py' -v\""),
    ],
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


def settings(**by_name):
    return [f"--jobconf={name.replace('_', '.')}={value}" for name, value in by_name.items()]


def warnings_of(mapper, reducer="NONE"):
    result = run_here(Launch(Scripts(mapper, None, reducer), ["in"]), BytesIO())
    assert not result.failure
    return " ".join(result.warnings())


@pytest.mark.parametrize(
    "line, key_fields, seen",
    [("a", 1, "a>"), ("a\t", 1, "a>"), ("", 1, ">"), ("a\tb", 2, "a>b>"), ("a\tb\tc", 2, "a>b>c")],
)
def test_a_reducer_gets_a_tab_even_before_an_empty_value(run, folder, line, key_fields, seen):
    # TextInputWriter, and then TextOutputFormat for the tab in the output.
    write(folder / "in", f"{line}\n")
    args = settings(stream_num_map_output_key_fields=key_fields)
    assert run("cat", r"tr \t '>'", *args) == [f"{seen}\t"]


@pytest.mark.slow
def test_output_is_split_and_joined_by_the_settings(run, folder):
    write(folder / "in", "a.b.c\n")
    by_maps = settings(stream_map_output_field_separator=".", stream_num_map_output_key_fields=2)
    assert run("cat", "NONE", *by_maps) == run("cat", "cat", *by_maps) == ["a.b\tc"]
    written = settings(mapreduce_output_textoutputformat_separator=",")
    assert run("cat", "NONE", *by_maps, *written) == ["a.b,c"]
    by_reducers = settings(
        stream_reduce_output_field_separator=".", stream_num_reduce_output_key_fields=2
    )
    assert run("cat", "cut -f1", *by_reducers, *written) == ["a.b,c"]
    assert run("cat", "cut -f1", *settings(mapred_textoutputformat_separator=";")) == ["a.b.c;"]


@pytest.mark.parametrize(
    "setting",
    [
        "stream.map.input.ignoreKey=false",
        "textinputformat.record.delimiter=;",
        "stream.map.output=typedbytes",
        "mapreduce.output.textoutputformat.separator=",
    ],
)
def test_a_setting_that_is_not_followed_is_refused_by_name(workers, setting):
    launch = Launch(Scripts("cat", None, "cat"), ["in", f"--jobconf={setting}"])
    assert setting.partition("=")[0] in launch.plan(workers).failure.message


def test_a_combiner_that_hadoop_would_never_run_is_refused():
    with pytest.raises(UserError, match="never runs a combiner"):
        Scripts("cat", "uniq", "NONE")


def test_a_command_is_split_as_hadoop_splits_it(run):
    assert run(r'tr " " \n', "uniq") == ["a\t", "b\t", "é\t"]
    words = Scripts(r"""awk -F'\t' "a 'b'"c""", None, "NONE").commands["mapper"]
    assert words == ["awk", "-F", r"\t", "a 'b'", "c"]


def test_a_settings_variable_has_only_letters_digits_and_underscores(run):
    assert run("printenv my_top_k", "NONE", "--jobconf=my.top-k=3") == ["3\t"]


def test_input_is_a_pipe(run, folder):
    write(folder / "again.py", "import sys; sys.stdin.read(); sys.stdin.seek(0)")
    assert "can be read only once" in run("again.py").message


@pytest.mark.slow
def test_a_command_must_read_all_of_a_large_input(run, folder):
    assert "before it had read all" in warnings_of("true")
    write(folder / "in", "k\t1\n" * MAX_UNREAD_BYTES)
    assert run("cat", "head -1").error_type == run("head -1").error_type == UNREAD_INPUT
    assert run("cat", "tail -1") == ["k\t1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "start, cause",
    [
        ("", "not begin with #!"),
        ("\ufeff#!python\n", "not begin with #!"),
        ("#!python\r\n", "CRLF"),
    ],
)
def test_a_script_that_hadoop_could_not_start_gets_a_warning(folder, start, cause):
    write(folder / "size.py", f"{start}print(len(open(0, 'rb').read()))")
    assert cause in warnings_of("size.py")
    assert warnings_of("python3 size.py") == ""


@pytest.mark.slow
def test_a_python_2_script_is_not_quietly_run_as_python_3(run, folder):
    write(folder / "half.py", "#!/usr/bin/python2.7\nprint(7 / 2)")
    with pytest.raises(UserError, match="half.py: its first line asks for Python 2"):
        run("half.py")
    assert "half.py asks for Python 2, but" in warnings_of("python3 half.py")


def test_a_crash_says_that_tabs_were_added(run, folder):
    write(folder / "number.py", "for line in open(0): 1 / (line[-2] != '\\t')")
    assert "end in a tab" in run("cat", "number.py").message


@pytest.mark.slow
def test_a_commands_json_is_read_as_the_protocol_reads_it(folder):
    body = """
    INPUT_PROTOCOL = JSONProtocol
    def steps(self):
        return [MRStep(mapper_cmd="cat"), MRStep(mapper=self.sizes)]
    def sizes(self, key, value):
        yield len(key), value
    """
    write(folder / "in", '"é"\t1\n')
    output = BytesIO()
    run_here(Launch(write_job(folder, body, base="MRJob"), ["in"]), output)
    assert output.getvalue() == b"1\t1\n"


@pytest.mark.slow
def test_an_audit_knows_what_only_a_cluster_does_to_files(folder):
    write(folder / "size.py", "print(len(open(0, 'rb').read()) and 'some')")
    assert (
        "not begin with #!"
        in mrdojo(
            "audit", "--mapper", "cat", "--reducer", "size.py", "in", "-Dmapreduce.job.reduces=1"
        ).stdout
    )
    body = "def mapper_raw(self, path, uri):\n    yield os.path.basename(path), 1"
    audited = mrdojo("audit", write_job(folder, body, base="MRJob"), "in")
    assert audited.returncode == 1 and "renamed copy" in audited.stdout
