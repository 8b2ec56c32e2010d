"""Code that is written in PySpark, on a real standalone Spark cluster."""

import gzip
import io
import re
from dataclasses import replace

import pytest

from mrdojo.catalog import CONTENT
from mrdojo.catalog.cases import Case, text_of
from mrdojo.catalog.challenges import find
from mrdojo.engine.dialects.pyspark import PYSPARK
from mrdojo.engine.results import explain
from mrdojo.engine.runners.launch import Launch, run_here
from mrdojo.engine.runners.spark.start import obstacle
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.judge.compare import Answer, compare
from mrdojo.outputs.demo import command_line
from rdd_chains import SCHEDULES, TEXT, answers_in, answers_of, chains_job, moments_job, run_under
from spark_cluster import FEW_ROUNDS
from support import CHALLENGES, write

pytestmark = [pytest.mark.slow, pytest.mark.skipif(obstacle() is not None, reason=str(obstacle()))]

AWKWARD_FLIGHTS = [
    '2013-01-01,"Fly ""Us"", Ltd","Newark, NJ",BOS,3',
    '"2013-01-01","Envoy","JFK","BOS","-8"',
    '2013-01-01,Envoy,JFK,BOS,"NA"',
    "2013-01-01,Never known,JFK,BOS,NA",
    *["2013-01-01,Late,JFK,BOS,999999999"] * 5,
    *(
        f"2013-01-01,{name},NA,BOS,{delay}"
        for delay, name in enumerate(
            ["NA", "null", "007", "Jet", "JET", "#1", "e\u0301", "é", "✈\U0001f600", "a\tb"]
            + ["a\u2028b", "O'Hare", "A\\B  Air", '"A,\\"', '"""Heroes"""', "x" * 5000]
        )
    ),
]


def test_the_code_on_the_page_of_next_steps_agrees_with_the_model(
    spark, tmp_path, capsys, monkeypatch
):
    from py4j import java_gateway
    from pyspark.sql import SparkSession

    # A SparkSession replaces this to change Spark's errors. It is put back for the later tests.
    monkeypatch.setattr(java_gateway, "get_return_value", java_gateway.get_return_value)

    page = (CONTENT / "docs" / "next.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    model = find("flight-delays").model
    real = model.real_data().files
    header = real["flights.csv"].splitlines()[0]
    files = real | {
        "awkward.csv": text_of([header, *AWKWARD_FLIGHTS]),
        "windows.csv": "\ufeff" + "\r\n".join([header, *AWKWARD_FLIGHTS[:3]]),
        "no flights.csv": text_of([header]),
    }
    for name, text in files.items():
        write(tmp_path / name, text)
    # The page joins this session. Spark's usual 200 reducers would only make the test slow.
    SparkSession(spark.session.context).conf.set("spark.sql.shuffle.partitions", 2)
    made = {}
    exec(code.replace('"data/flights.csv"', repr(str(tmp_path))), made)

    expected = {key: pytest.approx(v, rel=1e-9) for key, v in model.solve(Case(files)).items()}
    for way in ("with_dataframes", "with_sql"):
        rows = made[way].collect()
        assert len(rows) == len(expected)
        assert {row.airline: [row.flights, row.mean] for row in rows} == expected

    table = page.partition("| In the plan |")[2].partition("\n\n")[0]
    parts_of_the_plan, printed = re.findall("`(.+?)`", table), capsys.readouterr().out
    assert parts_of_the_plan and all(part in printed for part in parts_of_the_plan)


@pytest.mark.parametrize(
    "challenge", [c for c in CHALLENGES if c.solution_in(PYSPARK).exists()], ids=lambda c: c.id
)
def test_pyspark_solutions_give_the_models_answer(spark, challenge, tmp_path):
    case = challenge.model.real_data().with_options(**FEW_ROUNDS.get(challenge.id, {}))
    case = replace(case, files=dict(list(case.files.items())[:2]))
    job, args = challenge.solution_in(PYSPARK), command_line(case, tmp_path)
    _, lines = spark.run(job, *args, find_starter=lambda _: challenge.options_file)
    answer = Answer(dict(challenge.model.solve(case)), challenge.manifest.output)
    assert lines and compare(answer, b"".join(line + b"\n" for line in lines)).matches


@pytest.mark.parametrize("source", [chains_job(0, 15), moments_job()], ids=["chains", "moments"])
def test_our_scheduler_gives_real_sparks_answers(spark, source, tmp_path):
    job, text = write(tmp_path / "job.py", source), write(tmp_path / "text", TEXT)
    run, lines = spark.run(job, text)
    assert lines, explain(run.failure)
    with WorkerPool(dialect="pyspark") as workers:
        for schedule in SCHEDULES:
            assert answers_of(run_under(workers, job, text, schedule)) == answers_in(lines)


def test_a_pyspark_job_gets_the_same_lines_options_helpers_and_context(spark, tmp_path):
    write(tmp_path / "kit" / "early.py", "class Box:\n    def __init__(s, x):\n        s.x = x\n")
    write(tmp_path / "late.py", "MARK = '!'\n")
    job = """\
from pyspark import SparkContext
from kit.early import Box
sc = SparkContext("local", "its own")
def marked(box):
    from late import MARK
    return box.x + MARK
def solve(lines, options):
    print("on the driver")
    boxes = lines.mapValues(Box).partitionBy(1).mapValues(marked).collect()
    found = sc.parallelize([("a", 1), ("b", 2)], 1).partitionBy(2).lookup("b")
    sc.stop()
    return {docno: [line, options.file_of(docno), options.n, found] for docno, line in boxes}
"""
    packed = write(tmp_path / "a.gz", gzip.compress(b"d\r\n"))
    plain = write(tmp_path / "b", "\ufeffé\r\n\nf")
    run, lines = spark.agreed(write(tmp_path / "job.py", job), packed, plain, "--n", "7")
    assert b'11\t["f!", "b", "7", [2]]' in lines and len(lines) == 4
    assert run.printed() == "on the driver" and not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    "answer",
    [
        "lines.map(lambda pair: {}[pair[1]])",
        "lines.mapValues(set)",
        "lines.map(lambda pair: lines.count())",
        "None",
    ],
)
def test_a_pyspark_job_fails_as_it_does_here(spark, answer, tmp_path):
    job = write(tmp_path / "job.py", f"def solve(lines, options):\n    return {answer}\n")
    args = [str(write(tmp_path / "in", "a"))]
    (run, lines), here = spark.run(job, *args), run_here(Launch(job, args), io.BytesIO())
    for part in ("kind", "error_type", "line"):
        assert getattr(run.failure, part) == getattr(here.failure, part)
    assert not lines and here.failure.message.startswith(run.failure.message)


def test_a_driver_catches_a_failed_task_as_it_does_here(spark, tmp_path):
    job = """\
from py4j.protocol import Py4JJavaError
def solve(lines, options):
    try:
        lines.map(lambda pair: 1 / 0).count()
    except ZeroDivisionError:
        return [("the task's error", True)]
    except Py4JJavaError as error:
        return [("Spark's error", "by zero" in str(error))]
"""
    _, lines = spark.agreed(write(tmp_path / "job.py", job), write(tmp_path / "in", "a"))
    assert lines == [b'"Spark\'s error"\ttrue']
