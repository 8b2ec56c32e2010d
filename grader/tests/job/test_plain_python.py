"""A LineJob under `python JOB.py FILE`, on mrjob's own runners."""

import pytest

from support import python, records_of, write, write_job

pytestmark = pytest.mark.parametrize("runner", ["inline", "local"])

PRINTS = """
def mapper(self, docno, line):
    print("saw", line)
    print("no line end", end="", file=sys.stderr)
    warnings.warn("a warning")
    logging.warning("a log line")
    self.increment_counter("input", "lines")
    for word in words(line):
        yield word, 1
def reducer(self, word, counts):
    print("adding", word)
    yield word, sum(counts)
combiner = reducer
"""
COUNTS_DISTINCT_WORDS = """
def mapper(self, docno, line):
    for word in words(line):
        yield word, 1
def reducer_init(self):
    self.distinct = 0
def reducer(self, word, counts):
    self.distinct += 1
def reducer_final(self):
    yield "distinct", self.distinct
"""
PINS_A_STEP = """
def steps(self):
    return [
        MRStep(mapper=self.mapper),
        MRStep(reducer_init=self.reducer_init, reducer=self.reducer,
               reducer_final=self.reducer_final, jobconf={"mapred.reduce.tasks": "1"}),
    ]
"""
SORTS_BY_NUMBER = """
JOBCONF = {
    "mapred.partitioner.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
    "mapreduce.map.output.key.field.separator": " ",
    "mapreduce.partition.keypartitioner.options": "-k1,1",
    "mapred.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
}
def mapper(self, docno, line):
    yield ("key", int(line)), None
def reducer_init(self):
    self.numbers = []
def reducer(self, key, values):
    self.numbers.append(key[1])
def reducer_final(self):
    yield "numbers", self.numbers
"""


def run(folder, runner, body, text):
    job = write_job(folder, body, top="import logging, warnings")
    return python(job, write(folder / "in.txt", text), "-r", runner, "--num-cores", "1")


@pytest.mark.slow
def test_what_tasks_print_is_shown_and_is_not_output(tmp_path, runner):
    finished = run(tmp_path, runner, PRINTS, "war war\n")
    assert records_of(finished) == {"war": 2}
    for shown in ("saw war war", "adding war", "a warning", "a log line", "lines=1"):
        assert shown in finished.stderr


@pytest.mark.slow
@pytest.mark.parametrize("pin", ['JOBCONF = {"mapreduce.job.reduces": 1}', PINS_A_STEP])
def test_one_pinned_reducer_gets_every_key(tmp_path, runner, pin):
    finished = run(tmp_path, runner, COUNTS_DISTINCT_WORDS + pin, "a b c d e f g h a\n")
    assert records_of(finished) == {"distinct": 8}


@pytest.mark.slow
def test_no_reducers_means_the_mappers_output(tmp_path, runner):
    body = COUNTS_DISTINCT_WORDS + 'JOBCONF = {"mapreduce.job.reduces": 0}'
    assert records_of(run(tmp_path, runner, body, "a b\n")) == {"a": 1, "b": 1}


@pytest.mark.slow
def test_keys_are_partitioned_and_sorted_by_their_fields(tmp_path, runner):
    finished = run(tmp_path, runner, SORTS_BY_NUMBER, "2\n10\n1\n9\n10\n")
    assert records_of(finished) == {"numbers": [10, 9, 2, 1]}
