"""No counter is dropped: past the limit, the step fails."""

from io import BytesIO

import pytest

from mrdojo.engine.results import MAX_STEP_COUNTERS
from mrdojo.engine.runners.launch import Launch, run_here
from support import write, write_job

pytestmark = pytest.mark.slow

COUNT_EACH_LINE = """
def mapper(self, _, line):
    try:
        self.increment_counter("seen", line)
    except BaseException:
        pass
"""


def run(folder, body, *line_ranges):
    for number, lines in enumerate(line_ranges):
        write(folder / "in" / str(number), "".join(f"{line}\n" for line in lines))
    launch = Launch(write_job(folder, body), [str(folder / "in")])
    return run_here(launch, BytesIO())


@pytest.mark.parametrize("tasks", [[range(1001)], [range(600), range(600, 1001)]])
def test_too_many_counters_fail_however_the_input_is_split(tmp_path, tasks):
    assert "at most 1,000 different" in run(tmp_path, COUNT_EACH_LINE, *tasks).failure.message


@pytest.mark.parametrize("count", [120, 121, MAX_STEP_COUNTERS])
def test_more_counters_than_hadoop_allows_are_kept_with_a_warning(tmp_path, count):
    result = run(tmp_path, COUNT_EACH_LINE, range(count))
    assert result.steps[0].counter_count == count
    assert len(result.warnings()) == (count > 120)


def test_counters_that_are_written_together_all_count(tmp_path):
    body = r"""
    def mapper(self, _, line):
        counters = "".join(f"reporter:counter:g,{rest}\n" for rest in ("a,1", "b,2", "3"))
        sys.stderr.write("note\n" + counters)
    """
    result = run(tmp_path, body, range(2))
    assert result.steps[0].counters() == {"g": {"a": 2, "b": 4}}
    assert result.printed().split() == ["note", "reporter:counter:g,3"] * 2
