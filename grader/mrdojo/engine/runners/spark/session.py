"""Spark's driver: starts it, waits on it, ends it, and says in a line what went wrong in it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.find_spark_home import _find_spark_home
from pyspark.java_gateway import launch_gateway

from mrdojo.engine.messages import shortened
from mrdojo.engine.runners.spark.master import Master
from mrdojo.engine.sandbox.processes import HASH_SEEDS
from mrdojo.errors import UserError
from mrdojo.job.linejob import zip_for_workers
from mrdojo.job.spark import is_submitted

POLL_SECONDS = 0.1
STOP_SECONDS = 10
SHARING = (
    "Every node must see the input, and the folder that MRDOJO_SPARK_FOLDER names, at the same "
    "path or URI."
)
WORKERS_PYTHON = (
    f"The workers need Python {sys.version_info[0]}.{sys.version_info[1]} with mrjob (and, from "
    "3.12, standard-distutils; from 3.13, standard-pipes). PYSPARK_PYTHON chooses their Python."
)
_ADVICE = {
    "Cannot run program|PYTHON_VERSION_MISMATCH": WORKERS_PYTHON,
    "FileNotFoundException|Mkdirs failed": SHARING,
    "S3AFileSystem not found": "Spark needs the hadoop-aws package to read s3a:// URIs.",
}
_CAUSE = re.compile(r"\w(?:Exception|Error): (?!error=)(.+)")  # A bare errno names no file.
_SETTINGS = {
    "spark.app.name": "mrdojo",
    "spark.ui.showConsoleProgress": "false",
    "spark.hadoopRDD.ignoreEmptySplits": "false",  # An empty file gets a map task too.
    # Where a task cannot fork, only a new worker gives it a fresh start.
    "spark.python.worker.reuse": str(hasattr(os, "fork")).lower(),
}
_PRIVATE_SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
# As in the local engine's workers.
_TASK_VARIABLES = {"PYTHONHASHSEED": str(HASH_SEEDS[0]), "PYTHONUTF8": "1", "PYTHONSAFEPATH": "1"}

T = TypeVar("T")


class Session:
    """One Spark application, which starts when it is first needed and can run many jobs."""

    def __init__(self, master: str | None) -> None:
        # spark-submit has started Java already, and the settings that it was given hold.
        self._submitted: Any = launch_gateway() if is_submitted() else None
        self._given: dict[str, str] = {}
        if self._submitted:
            self._given = dict(SparkConf(_jvm=self._submitted.jvm).getAll())
        self.master = Master(
            self._given.get("spark.master", "local[*]") if master is None else master
        )
        seconds = os.environ.get("MRDOJO_SPARK_WAIT") or "30"
        if not seconds.isdecimal():
            raise UserError(f"MRDOJO_SPARK_WAIT must be a number of seconds, not {seconds!r}")
        self.patience = float(seconds)
        self._undo = ExitStack()
        self.folder = Path(tempfile.mkdtemp(prefix="mrdojo-spark-")).resolve()
        self._undo.callback(shutil.rmtree, self.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    @cached_property
    def context(self) -> SparkContext:
        self.master.knock()
        private = self.master.is_on_this_machine
        settings = _SETTINGS | (_PRIVATE_SETTINGS if private else {}) | self._given
        conf = SparkConf().setAll(list(settings.items())).setMaster(self.master.url)
        gateway = self._submitted or self._launch_java(conf)
        starting = _in_background(lambda: SparkContext(conf=conf, gateway=gateway))
        if not wait([starting], self.patience if self.master.addresses else None).done:
            if gateway.proc:
                gateway.proc.kill()
                wait([starting], STOP_SECONDS)
            raise self.master.silence()
        context = starting.result()
        self._undo.callback(lambda: wait([_in_background(context.stop)], STOP_SECONDS))
        if private and "PYSPARK_PYTHON" not in os.environ:
            context.pythonExec = sys.executable
        context.environment.update(_TASK_VARIABLES)
        context.addPyFile(zip_for_workers(self.folder, "engine"))
        self._add_java(context)
        return context

    @property
    def jvm(self) -> Any:
        return self.context._jvm

    def cores(self) -> int:
        self._await_executors()
        return self.context.defaultParallelism

    def run(self, action: Callable[[], T], carry_on: Callable[[], bool] = lambda: True) -> T | None:
        """The result of a Spark action, or None if `carry_on` turned false before it ended."""
        running = _in_background(action)
        try:
            while not wait([running], POLL_SECONDS).done:
                self._await_executors()
                if not carry_on():
                    return None
            return running.result()
        finally:
            # More than once, because the action may not have submitted its job yet.
            give_up = time.monotonic() + STOP_SECONDS
            while not running.done() and time.monotonic() < give_up:
                with suppress(Py4JError, OSError):
                    self.context.cancelAllJobs()
                wait([running], POLL_SECONDS)

    def _await_executors(self) -> None:
        """On a standalone cluster, Spark itself would wait for ever."""
        if not self.master.addresses:
            return
        scala = self.context._jsc.sc()
        if scala.conf().getBoolean("spark.dynamicAllocation.enabled", False):
            return
        give_up = time.monotonic() + self.patience
        while scala.getExecutorIds().isEmpty():
            if scala.isStopped() or time.monotonic() > give_up:
                raise UserError(
                    f"{self.master.url} has had no workers for this job for {self.patience:.0f} s. "
                    "Are any running, with free cores and memory? MRDOJO_SPARK_WAIT=SECONDS waits "
                    "longer."
                )
            time.sleep(POLL_SECONDS)

    def _launch_java(self, conf: SparkConf) -> Any:
        # Otherwise Spark's scripts ask whichever python3 is on the PATH where Spark is.
        os.environ.setdefault("SPARK_HOME", _find_spark_home())
        if self.master.is_on_this_machine:
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        log = Path(os.environ.get("MRDOJO_SPARK_LOG") or self.folder / "log")
        with open(log, "wb") as stream:
            try:
                gateway = launch_gateway(conf, {"stdout": stream, "stderr": stream})
            except PySparkRuntimeError:
                cause = _cause(log.read_text(errors="replace"))
                raise UserError(
                    f"Spark could not start: {cause}\nIt needs Java 17 or later. JAVA_HOME chooses "
                    "the Java."
                ) from None
        self._undo.callback(_end_java, gateway)
        return gateway

    def _add_java(self, context: SparkContext) -> None:
        """Compile RawFiles.java with Janino, which is part of Spark, for driver and executors."""
        jvm: Any = context._jvm
        compiler = jvm.org.codehaus.janino.SimpleCompiler()
        compiler.cook(Path(__file__).with_name("RawFiles.java").read_text(encoding="utf-8"))
        jar = self.folder / "mrdojo.jar"
        with zipfile.ZipFile(jar, "w") as zipped:
            for name, code in compiler.getBytecodes().items():
                zipped.writestr(f"{name.replace('.', '/')}.class", bytes(code))
        context._jsc.addJar(jar.as_uri())
        jvm.Thread.currentThread().getContextClassLoader().addURL(jvm.java.net.URL(jar.as_uri()))


def explained(error: Exception) -> UserError:
    """An error from Spark's Java side, without its stack."""
    text = str(error)
    advice = (advice for sign, advice in _ADVICE.items() if re.search(sign, text))
    otherwise = "MRDOJO_SPARK_LOG=FILE keeps Spark's log."
    return UserError(f"Spark failed: {_cause(text)}\n{next(advice, otherwise)}")


def _cause(text: str) -> str:
    """The innermost message in a chain of exceptions, or else the last line."""
    causes = _CAUSE.findall(text.partition("Driver stacktrace:")[0])
    message: str = (causes or text.strip().splitlines() or ["it gave no reason"])[-1]
    return _cause(message) if _CAUSE.search(message) else shortened(message.strip(), 500)


def _in_background(action: Callable[[], T]) -> Future[T]:
    """Not in a pool, whose threads would keep the program from ending."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(action())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _end_java(gateway: Any) -> None:
    gateway.shutdown()
    gateway.proc.stdin.close()  # Its signal to clear up and exit.
    try:
        gateway.proc.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        gateway.proc.kill()
        gateway.proc.wait()
    SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
