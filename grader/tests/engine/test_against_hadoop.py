"""Hadoop's promises that mrjob's local runner ignores, each with the source of the rule."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path
from random import Random

import pytest

from mrdojo.catalog.course import Course
from mrdojo.checks.settings import settings_for
from mrdojo.engine.messages import KeyRules
from mrdojo.engine.runners.graded import GradedJob, Inputs
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.engine.schedule import EACH_LINE, Schedule
from mrdojo.engine.shuffle import keyfields
from support import command, job_source, write

COMPARATOR = "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator"
KEYS_SEEN = """
def reducer_init(self):
    self.seen = []
def reducer(self, key, values):
    self.seen.append(key)
def reducer_final(self):
    yield "keys", self.seen
"""
EACH_WORD = "def mapper(self, _, line):\n    yield from ((word, 1) for word in line.split())"


@pytest.fixture(scope="module")
def run():
    with WorkerPool(settings_for(Course()).rules) as workers:

        def run(body, text, base="LineJob", top="", **schedule):
            workers.reset()
            files = {"job.py": job_source(body, base, top).encode()}
            job = GradedJob("job.py", files, workers, seconds=5)
            result = job.run(Inputs({"input": text.encode()}, []), Schedule(**schedule))
            if result.failure:
                raise RuntimeError(result.failure.message)
            lines = b"".join(piece.data for piece in result.output).splitlines()
            return [json.loads(line.split(b"\t")[1]) for line in lines]

        yield run


def test_each_reducer_gets_keys_in_byte_order(run):
    # MapReduce tutorial, "Reducer": keys are sorted for each reducer; Text compares as bytes.
    seen = run(EACH_WORD + KEYS_SEEN, "b a! é a B 10 9", reducers=9, splits=2)
    assert len(seen) > 1 and sum(map(len, seen)) == 7
    assert all(keys == sorted(keys, key=json.dumps) for keys in seen)
    assert run(EACH_WORD + KEYS_SEEN, "b a! é a B 10 9") == [["10", "9", "B", "é", "a!", "a", "b"]]


def test_a_pinned_number_of_reducers(run):
    # Hadoop Streaming, "Specifying the Number of Reducers".
    body = f"JOBCONF = {{'mapred.reduce.tasks': 2}}\n{EACH_WORD}{KEYS_SEEN}"
    assert len(run(body, "a b c d e f g h i j", reducers=5)) == 2


def test_no_reducers_means_no_reduce(run):
    # Hadoop Streaming, "Specifying Map-Only Jobs": the mappers' output is the job's.
    body = f"JOBCONF = {{'mapreduce.job.reduces': 0}}\n{EACH_WORD}{KEYS_SEEN}"
    assert run(body, "a a") == [1, 1]


def test_secondary_sort(run):
    # Hadoop Streaming, "Hadoop Partitioner Class" and "Hadoop Comparator Class".
    body = f"""
PARTITIONER = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
JOBCONF = {{
    "mapreduce.map.output.key.field.separator": ":",
    "mapreduce.partition.keypartitioner.options": "-k1,1",
    "mapreduce.job.output.key.comparator.class": "{COMPARATOR}",
    "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
}}
{EACH_WORD}{KEYS_SEEN}"""
    seen = run(body, "a:9 b:1\na:10 b:2\na:-3", reducers=50, splits=EACH_LINE, order="shuffled")
    assert sorted(seen) == [["a:10", "a:9", "a:-3"], ["b:2", "b:1"]]


def test_a_reducer_with_no_input_runs_but_its_output_is_dropped(run):
    # PipeMapRed.waitOutputThreads, which still looks at the exit status.
    assert run(EACH_WORD + KEYS_SEEN, "a", reducers=3) == [["a"]]
    with pytest.raises(RuntimeError, match="IndexError"):
        run(EACH_WORD + KEYS_SEEN.replace('", self.seen', '", self.seen[0]'), "a", reducers=3)


def test_keys_that_tie_stay_in_their_order_of_arrival(run):
    # KeyFieldBasedComparator.compare returns 0, and mrjob groups only equal neighbours.
    body = f"""
JOBCONF = {{
    "mapreduce.map.output.key.field.separator": ":",
    "mapreduce.job.output.key.comparator.class": "{COMPARATOR}",
    "mapreduce.partition.keycomparator.options": "-k1,1",
}}
{EACH_WORD}{KEYS_SEEN}"""
    text = "b:1 a:2 a:1\na:2 a:3 a:3"
    for splits in (1, 2):
        assert run(body, text, splits=splits) == [["a:2", "a:1", "a:2", "a:3", "b:1"]]
    assert run(body, text, order="reversed") == [["a:3", "a:2", "a:1", "a:2", "b:1"]]


@pytest.mark.parametrize("protocol", ["JSONProtocol", "ReprProtocol"])
def test_a_combiners_output_is_not_sorted_or_partitioned_again(run, protocol):
    # MapTask.sortAndSpill starts the combiner for each partition, and appends what it writes.
    body = f"""
INTERNAL_PROTOCOL = {protocol}
def combiner(self, word, counts):
    yield word, 1
    yield "*", 1
{EACH_WORD}{KEYS_SEEN}"""
    assert run(body, "b a") == [["a", "*", "b", "*"]]
    assert run(body, "a\na", splits=2) == [["a", "*", "a", "*"]]
    shares = run(body, "a b c d e f", reducers=2)
    assert len(shares) == 2 and all("*" in keys for keys in shares)


def test_a_combiner_may_hold_its_keys_back_if_it_keeps_their_order(run):
    body = f"""
def combiner_init(self):
    self.held = []
def combiner(self, word, counts):
    self.held.append(word)
def combiner_final(self):
    yield from ((word, 1) for word in self.held)
{EACH_WORD}{KEYS_SEEN}"""
    shares = run(body, "a b c d\nd c b a", splits=2, reducers=2, combiner="nested")
    assert sorted(key for keys in shares for key in keys) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("key_fields, values", [(1, ["2", "1"]), (2, ["1", "2"])])
def test_a_combiner_undoes_sort_values(run, key_fields, values):
    # PipeCombiner is a PipeReducer, which finds keys by stream.num.reduce.output.key.fields.
    body = f"""
    SORT_VALUES = True
    JOBCONF = {{"stream.num.reduce.output.key.fields": {key_fields}}}
    def mapper(self, _, line):
        yield "key", line
    def combiner(self, key, lines):
        yield from ((key, line) for line in lines)
    def reducer(self, key, lines):
        yield key, list(lines)
    """
    assert run(body, "2\n1", splits=2) == [values]


def test_lines_end_at_a_lone_cr_and_lose_a_bom(run):
    # LineReader.readDefaultLine, and LineRecordReader.skipUtfByteOrderMark.
    body = "def mapper(self, _, line):\n    yield None, line"
    assert run(body, "\ufeffa\rb\r\n\ufeffc", "MRJob", splits=EACH_LINE) == ["a", "b", "\ufeffc"]


@pytest.mark.parametrize(
    "passes, depths",
    [("skipped", {0}), ("once", {1}), ("twice", {2}), ("partial", {0, 1}), ("nested", {1, 2})],
)
def test_combiner_passes(run, passes, depths):
    # JobConf.setCombinerClass: "The framework may invoke the combiner 0, 1, or multiple times".
    body = """
    def mapper(self, _, line):
        yield "key", 0
    def combiner(self, key, depths):
        yield from ((key, depth + 1) for depth in depths)
    def reducer(self, key, depths):
        yield key, list(depths)
    """
    [seen] = run(body, "\n" * 30, combiner=passes)
    assert len(seen) == 30 and set(seen) == depths


def test_value_orders_are_repeatable(run):
    # MapReduce tutorial, "Secondary Sort": without one, values come in no set order.
    body = """
    def mapper(self, docno, line):
        yield "key", docno
    def reducer(self, key, docnos):
        yield key, list(docnos)
    """
    assert run(body, "\n" * 9, splits=3) == [list(range(9))]
    assert run(body, "\n" * 9, splits=3, order="reversed") == [list(range(9))[::-1]]
    shuffles = [run(body, "\n" * 9, order="shuffled", seed=seed)[0] for seed in (1, 1, 2)]
    assert shuffles[0] == shuffles[1] != shuffles[2] and sorted(shuffles[2]) == list(range(9))


@pytest.mark.slow
@pytest.mark.parametrize("isolated", [False, True])
@pytest.mark.parametrize(
    "place", ["Job", "LineJob", "builtins", "json", "sys.modules['__main__']", "words"]
)
def test_tasks_share_nothing(run, place, isolated):
    # Hadoop Streaming, "How Streaming Works": each task launches its own process.
    body = f"""
    def mapper(self, _, line):
        traces = hasattr({place}, "mark"), "MARK" in os.environ, os.path.exists("mark")
        {place}.mark = os.environ["MARK"] = open("mark", "w").name
        yield None, any(traces)
    """
    seen = run(body, "\n\n\n", top="import builtins, json", splits=EACH_LINE, isolated=isolated)
    assert seen == [False] * 3


def test_hash_seeds(run):
    body = "def mapper(self, _, line):\n    yield None, hash('text')"
    assert len(set(run(body, "\n\n", splits=2))) == 1
    assert len(set(run(body, "\n\n", splits=2, mixed_hashes=True))) == 2


JAVA = """
import java.nio.file.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.lib.partition.*;

public class Compare {
  static DataOutputBuffer written(String key) throws Exception {
    DataOutputBuffer buffer = new DataOutputBuffer();
    new Text(key).write(buffer);
    return buffer;
  }
  public static void main(String[] args) throws Exception {
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      String[] fields = line.split("\\t");
      Configuration conf = new Configuration(false);
      conf.set("mapreduce.map.output.key.field.separator", ":");
      conf.set("mapreduce.partition.keycomparator.options", fields[0]);
      KeyFieldBasedComparator<Text, Text> comparator = new KeyFieldBasedComparator<>();
      comparator.setConf(conf);
      DataOutputBuffer a = written(fields[1]), b = written(fields[2]);
      int order = comparator.compare(a.getData(), 0, a.getLength(), b.getData(), 0, b.getLength());
      System.out.println(Integer.signum(order));
    }
  }
}
"""


@pytest.mark.slow
def test_comparator_options_agree_with_hadoops_own_class(tmp_path):
    pyspark = find_spec("pyspark")
    if not (pyspark and shutil.which("javac")):
        pytest.skip("needs a Java compiler, and pyspark for Hadoop's classes")
    rng = Random(1)
    options = ["-k1,1", "-k2,2n", "-k2,2nr", "-k1,1r -k2,2n", "-k2", "-r", "-n -k2,2", "-k1.2,1.3"]
    texts, numbers = (
        ["abc", "abd", "abcd", "Bcd"],
        ["9", "10", "-3", "-20", "007", "1.5", " 4", "x"],
    )

    def key():
        return f"{rng.choice(texts)}:{rng.choice(numbers)}:{rng.choice(texts)}"

    cases = [(rng.choice(options), key(), key()) for _ in range(1000)]
    jars = Path(pyspark.origin).with_name("jars") / "*"
    listing = write(tmp_path / "cases", "".join("\t".join(case) + "\n" for case in cases))
    java = command("java", "-cp", jars, write(tmp_path / "Compare.java", JAVA), listing)
    assert java.returncode == 0, java.stderr
    for (option, first, second), order in zip(cases, java.stdout.split(), strict=True):
        rank = keyfields.sort_key(KeyRules(field_separator=":", comparator_options=option))
        a, b = rank(first), rank(second)
        assert (a > b) - (a < b) == int(order), (option, first, second)
