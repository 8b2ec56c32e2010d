"""PySpark and Streaming jobs beside real Spark, and beside the MRJob of the same challenge."""

import io
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import MRDOJO, Row, row, timed, typical

from mrdojo.catalog.challenges import Challenge, find, find_all
from mrdojo.engine.dialects.interface import Dialect
from mrdojo.engine.dialects.known import DIALECTS
from mrdojo.engine.dialects.mrjob import MRJOB
from mrdojo.engine.dialects.pyspark import PYSPARK
from mrdojo.engine.jobs.sources import job_files
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.runners.spark.runner import run_in_session
from mrdojo.engine.runners.spark.session import Session
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.saving import save

sys.path.append(str(Path(__file__).parents[1] / "tests" / "helpers"))
from rdd_chains import SCHEDULES, TEXT, answers_in, answers_of, chains_job, run_under

SEEDS, CHAINS_FOR_EACH_SEED, OPERATIONS_IN_A_CHAIN = range(1, 5), 25, 4


def measure_run() -> Iterator[Row]:
    job = find("word-count").solution_in(PYSPARK)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [*MRDOJO, "run", job, "phrases"]
        ours = typical(command, folder / "ours", folder).seconds
        theirs = typical([*command, "--engine=spark"], folder / "theirs", folder).seconds
        answers = [sorted((folder / each).read_bytes().splitlines()) for each in ("ours", "theirs")]
    if answers[0] != answers[1]:
        raise RuntimeError("the two engines gave different answers")
    yield row("a small word count: run / Spark in local mode", f"{ours:.2f} / {theirs:.2f}", "s")
    yield row("a small word count: run over Spark", theirs / ours, "times as fast")


def _check_seconds(challenge: Challenge, dialect: Dialect) -> float:
    with tempfile.TemporaryDirectory() as name:
        dojo = Path(name, "dojo")
        timed([*MRDOJO, "init", dojo, "--dialect", dialect.name])
        script = dojo / "challenges" / challenge.name / dialect.script_name(challenge.name)
        for starter in dialect.other_scripts(script):
            starter.unlink()
        for path, content in job_files(challenge.solution_in(dialect)).items():
            save(script.parent / path, content)
        # A check that does not give full marks fails, and so does the benchmark.
        return typical([*MRDOJO, "check", challenge.id], cwd=dojo).seconds


def measure_check() -> Iterator[Row]:
    for challenge in find_all():
        others = [
            d for d in DIALECTS.values() if d is not MRJOB and challenge.solution_in(d).exists()
        ]
        usual = _check_seconds(challenge, MRJOB) if others else 0
        for dialect in others:
            seconds = _check_seconds(challenge, dialect)
            times = f"{seconds:.2f} / {usual:.2f} s, which is {seconds / usual:.2f}"
            yield row(
                f"{challenge.id}: check of {dialect.name} / of mrjob", times, "times the time"
            )


def measure_chains() -> Iterator[Row]:
    """More and longer chains than the tests have time for."""
    compared, different = 0, 0
    with Session("local[2]") as session, WorkerPool(dialect=PYSPARK.name) as workers:
        job, text = session.folder / "job" / "chains.py", session.folder / "job" / "text"
        save(text, TEXT.encode())
        for seed in SEEDS:
            save(job, chains_job(seed, CHAINS_FOR_EACH_SEED, OPERATIONS_IN_A_CHAIN).encode())
            output = io.BytesIO()
            if failure := run_in_session(session, Launch(job, [str(text)]), output).failure:
                raise RuntimeError(f"the chains failed on Spark: {failure}")
            real = answers_in(output.getvalue().splitlines())
            ours = [answers_of(run_under(workers, job, text, schedule)) for schedule in SCHEDULES]
            for question, answer in real.items():
                compared += 1
                if any(answers[question] != answer for answers in ours):
                    different += 1
                    yield row("differs", question)
    what = f"answers of {len(SEEDS) * CHAINS_FOR_EACH_SEED} chains that are Spark's"
    yield row(f"{what}, under {len(SCHEDULES)} schedules", f"{compared - different} of {compared}")
