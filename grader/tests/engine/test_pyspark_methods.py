"""All of PySpark either works in a check or is refused by name. No part of it costs a mark."""

import re

import pytest

from mrdojo.engine.results import explain
from mrdojo.engine.sandbox.pool import WorkerPool
from rdd_chains import SCHEDULES, TEXT, answers_of, chains_job, job_with, run_under
from support import write

pyspark = pytest.importorskip("pyspark")

# Beside those that the chains have. `other` is an RDD of four pairs in two partitions.
WORKING = {
    "other.context is sc": True,
    "other.id() == other.id() != from_lines.id()": True,
    "other.setName('x').name()": "x",
    "other.toDebugString() is None": False,
    "other.mapPartitionsWithSplit(lambda index, pairs: [index]).collect()": [0, 1],
    "other.sampleByKey(False, {'war': 1, 'and': 0, 'else': 0}).collect()": [["war", 1]],
    "other.keys().persist(StorageLevel.DISK_ONLY).getStorageLevel().useDisk": True,
    "sc.setCheckpointDir('x') or other.checkpoint() or other.count() and other.isCheckpointed()": 1,
    "[(r := other.keys()).localCheckpoint(), r.count()]": [None, 4],
    "other.sortBy(lambda pair: pair[1]).first()": ["and", 0],
    "other.values().take(2)": [1, 2],
    "sc.range(1, 7, 2).collect()": [1, 3, 5],
    "sc.emptyRDD().reduceByKey(add).collect()": [],
    "sc.textFile(__file__).first()": "from collections import namedtuple",
    "sc.textFile(__file__, use_unicode=False).first().hex()[:8]": b"from".hex(),
    "sc.defaultParallelism >= sc.defaultMinPartitions >= 1": True,
    "sc.getOrCreate() is sc": True,
    "sc.getConf().set('a', 'b').get('a')": "b",
    "__import__('pyspark').SparkConf().setAppName('x').get('spark.app.name')": "x",
    "all([sc.version, sc.appName, sc.master, sc.applicationId, sc.PACKAGE_EXTENSIONS])": True,
    "[sc.pythonVer[0], sc.environment, sc.sparkHome, sc.uiWebUrl]": ["3", {}, None, None],
    "sc.addFile(__file__) or sc.addPyFile(__file__) or sc.setLogLevel('OFF')": None,
    "sc.setJobGroup('a', 'b') or sc.setJobDescription('a') or sc.setLocalProperty('a', 'b')": None,
    "sc.setSystemProperty('spark.executor.memory', '2g')": None,
    "sc.stop()": None,
    "sc.parallelize([__import__('pyspark.sql').Row(a=1)]).map(lambda row: row.a).collect()": [1],
}
REFUSED = """
other.barrier()
other.cleanShuffleDependencies()
other.collectWithJobGroup('a', 'b')
other.countApprox(1000)
other.countApproxDistinct()
other.getCheckpointFile()
other.getResourceProfile()
other.isLocallyCheckpointed()
other.values().meanApprox(1000)
other.values().sumApprox(1000)
other.pipe('cat')
other.saveAsHadoopDataset({})
other.saveAsHadoopFile('x', 'y')
other.saveAsNewAPIHadoopDataset({})
other.saveAsNewAPIHadoopFile('x', 'y')
other.saveAsPickleFile('x')
other.saveAsSequenceFile('x')
other.saveAsTextFile('x')
other.toDF()
other.withResources(None)
sc.addArchive('x')
sc.addJobTag('x')
sc.binaryFiles('x')
sc.binaryRecords('x', 1)
sc.cancelAllJobs()
sc.cancelJobGroup('x')
sc.cancelJobsWithTag('x')
sc.clearJobTags()
sc.dump_profiles('x')
sc.getCheckpointDir()
sc.getJobTags()
sc.getLocalProperty('x')
sc.getSystemProperty('x')
sc.hadoopFile('x', 'a', 'b', 'c')
sc.hadoopRDD('a', 'b', 'c')
sc.listArchives
sc.listFiles
sc.newAPIHadoopFile('x', 'a', 'b', 'c')
sc.newAPIHadoopRDD('a', 'b', 'c')
sc.pickleFile('x')
sc.removeJobTag('x')
sc.resources
sc.sequenceFile('x')
sc.setInterruptOnCancel(True)
sc.show_profiles()
sc.sparkUser()
sc.startTime
sc.statusTracker()
sc.wholeTextFiles('x')
""".strip().splitlines()
SESSION = "from pyspark.sql import SparkSession; spark = SparkSession.builder.getOrCreate(); "
# Code that needs Java, and a name that its refusal must have.
BEYOND_RDDS = {
    SESSION + "spark.createDataFrame(other)": "createDataFrame",
    SESSION + "spark.sql('select 1')": "SparkSession.sql",
    SESSION + "spark.read.text('x')": "SparkSession.read",
    "from pyspark.sql import SparkSession; SparkSession(sc).range(3)": "SparkSession.range",
    "from pyspark.sql import SparkSession as S; S.builder.master('local').appName('x')"
    ".config('a', 1).enableHiveSupport().getOrCreate().table('x')": "SparkSession.table",
    "from pyspark.sql import SQLContext; SQLContext(sc).createDataFrame(other)": "pyspark.sql",
    "from pyspark.sql import SQLContext; SQLContext.getOrCreate(sc).sql('x')": "pyspark.sql",
    "from pyspark.sql import HiveContext; HiveContext(sc)": "pyspark.sql",
    "from pyspark.sql import Window; Window.partitionBy('x')": "partitionBy",
    "from pyspark.sql import Window; Window.unboundedPreceding; Window.rowsBetween(0, 1)": "rows",
    "from pyspark.sql import functions; functions.col('x')": "pyspark.sql",
    "from pyspark.sql import functions; functions.explode(functions.split('x', ' '))": "split",
    "from pyspark.sql import functions; functions.udf(len, 'int')('x')": "pyspark.sql",
    "from pyspark.sql.types import StructType; StructType.fromDDL('a int')": "fromDDL",
    "from pyspark.ml.feature import Tokenizer; Tokenizer()": "pyspark.ml",
    "from pyspark.mllib.feature import Word2Vec; Word2Vec().fit(other)": "pyspark.mllib",
    "from pyspark.mllib.fpm import FPGrowth; FPGrowth.train(other)": "pyspark.mllib",
    "from pyspark.streaming import StreamingContext; StreamingContext(sc, 1)": "pyspark.streaming",
    "from pyspark import SparkFiles; SparkFiles.getRootDirectory()": "getRootDirectory",
    "sc._jsc.hadoopConfiguration()": "Java",
    "sc._gateway.jvm.java.lang.System": "Java",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    text = write(folder / "text", TEXT)
    with WorkerPool(dialect="pyspark") as workers:

        def run(source, schedule=SCHEDULES[0]):
            return run_under(workers, write(folder / "job.py", source), text, schedule)

        yield run


def test_every_public_method_is_tried():
    tried = "\n".join([chains_job(seed=0, count=15), *WORKING, *REFUSED])
    public = {name for name in [*dir(pyspark.RDD), *dir(pyspark.SparkContext)] if name[0] != "_"}
    assert public - set(re.findall(r"\.(\w+)", tried)) == set()


@pytest.mark.slow
def test_chains_give_one_answer_under_every_schedule(run):
    laptop, *hostile = (answers_of(run(chains_job(1, 30), schedule)) for schedule in SCHEDULES)
    assert len(laptop) > 90 and hostile == [laptop] * len(hostile)


@pytest.mark.parametrize("code", WORKING)
def test_what_works(run, code):
    assert answers_of(run(job_with([f"return [(0, {code})]"]))) == {0: WORKING[code]}


def assert_refused(failure, name):
    assert failure and failure.kind == "not-gradable", failure and explain(failure)
    assert name in failure.message


@pytest.mark.parametrize("code", REFUSED)
def test_a_method_that_needs_java_is_refused_by_name(run, code):
    name = re.findall(r"\.(\w+)", code)[-1]
    assert_refused(run(job_with([code, "return []"])).failure, f"uses {name},")


@pytest.mark.slow
@pytest.mark.parametrize("code", BEYOND_RDDS)
def test_the_rest_of_pyspark_is_refused_even_if_the_job_catches_that(run, code):
    assert_refused(run(job_with([code, "return []"])).failure, BEYOND_RDDS[code])
    for handler in ("return []", "raise ValueError('no Spark')"):
        caught = job_with(["try:", f"    {code}", "except BaseException:", f"    {handler}"])
        assert_refused(run(caught).failure, BEYOND_RDDS[code])


@pytest.mark.slow
def test_an_import_that_is_not_used_is_not_refused(run):
    modules = ["sql.functions", "sql.types", "sql.window", "streaming", "ml.feature", "mllib.fpm"]
    code = [f"import pyspark.{name}" for name in modules]
    assert answers_of(run(job_with([*code, "return [(0, other.count())]"]))) == {0: 4}


def test_a_job_may_go_on_after_a_task_has_failed(run):
    code = ["try:", "    other.map(lambda pair: 1 / 0).count()", "except Exception:"]
    assert answers_of(run(job_with([*code, "    return [(0, other.count())]"]))) == {0: 4}
    assert run(job_with([*code, "    return [][0]"])).failure.where == "On the driver"
    assert run(job_with([*code, "    raise"])).failure.where.startswith("In a task")


def test_the_driver_gets_sparks_error_and_not_that_of_the_task(run):
    code = ["try:", "    other.map(lambda pair: 1 / 0).count()"]
    failure = run(job_with([*code, "except ZeroDivisionError:", "    return []"])).failure
    assert failure.error_type == "ZeroDivisionError"
    assert "in solve" in failure.traceback and "in <lambda>" in failure.traceback
    as_on_spark = ["except Py4JJavaError as error:", "    return [(0, 'by zero' in str(error))]"]
    imports = ["from py4j.protocol import Py4JJavaError"]
    assert answers_of(run(job_with([*imports, *code, *as_on_spark]))) == {0: True}
