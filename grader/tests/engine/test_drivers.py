"""Main blocks that do more than call run()."""

from io import BytesIO
from textwrap import indent

import pytest

from mrdojo.engine.runners.launch import Launch, run_here
from mrdojo.errors import UserError
from support import COUNTING, job_source, write

OPTION = """
def configure_args(self):
    super().configure_args()
    self.add_passthru_arg("--n")
"""
JOB = job_source(COUNTING + OPTION)
CLASS = JOB.partition("if __name__")[0]
DRIVE = """\
with Job(sys.argv[1:]).make_runner() as runner:
    runner.run()
"""
HELPER = f"def drive():\n{indent(DRIVE, '    ')}"
IMPORT = "import sys\nfrom job import Job\n"


def unless_a_task(driver):
    return f"{CLASS}if Job().is_task():\n    Job.run()\nelse:\n{indent(driver, '    ')}"


@pytest.fixture
def run(tmp_path):
    def run(source):
        write(tmp_path / "job.py", JOB)
        text, output = write(tmp_path / "in.txt", "a a\n"), BytesIO()
        result = run_here(Launch(write(tmp_path / "main.py", source), [str(text)]), output)
        return result.failure or output.getvalue()

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        IMPORT + f"open(sys.argv[-1]).close()\n{DRIVE}    for _ in runner.cat_output(): pass",
        unless_a_task(HELPER + "drive()"),
        CLASS + "Job(sys.argv[1:]).execute()",
        CLASS + "def run():\n    Job.run()\nrun()",
        CLASS + "def main():\n    Job.run()\nif sys.argv: main()\nelse: main()",
        CLASS + "for _ in 'ab': pass\nJob.run()\nprint(Job.__name__, os.getcwd())",
        unless_a_task(f"if sys.argv:\n{indent(DRIVE, '    ')}else:\n{indent(DRIVE, '    ')}"),
    ],
    ids=["own file", "beside the job", "execute", "named run", "either", "code after", "branches"],
)
def test_a_driver_of_one_job_gives_that_jobs_records(run, source):
    assert run(source) == b'"a"\t2\n'


@pytest.mark.slow
@pytest.mark.parametrize(
    "source, cause",
    [
        (unless_a_task(f"while True:\n{indent(DRIVE, '    ')}"), "in a loop"),
        (IMPORT + HELPER + "[drive() for _ in range(3)]", "in a loop"),
        (IMPORT + HELPER + "drive()\ndrive()", "several jobs"),
        (IMPORT + DRIVE + DRIVE, "several jobs"),
        (CLASS + "class Next(Job): pass\nJob.run()\nNext.run()", "several jobs"),
        (IMPORT + HELPER + "again = drive\ndrive()\nagain()", "several jobs"),
        (IMPORT + DRIVE.replace("[1:]", "[1:] + ['--n=2']"), "options of its own"),
    ],
    ids=["while", "comprehension", "two calls", "two runners", "two classes", "alias", "options"],
)
def test_a_driver_that_would_give_another_answer_is_refused(run, source, cause):
    with pytest.raises(UserError, match=cause):
        run(source)


@pytest.mark.slow
@pytest.mark.parametrize(
    "main",
    [
        DRIVE,
        "Job(['in.txt']).execute()",
        "if len(sys.argv) == 2: Job.run()",
        "sys.exit('usage') if len(sys.argv) > 2 else Job.run()",
    ],
)
def test_a_main_block_that_starts_no_task_is_refused(run, main):
    failure = run(CLASS + main)
    assert failure.kind == "never-a-task" and "A cluster cannot start" in failure.message
