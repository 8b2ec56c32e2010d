"""A real standalone Spark cluster on loopback: one master, and two workers of one core each."""

import io
import os
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from mrdojo.engine.results import explain
from mrdojo.engine.runners.launch import Launch, run_here

START_SECONDS = 180
# Each round is a Spark job of its own, which takes a second or two.
FEW_ROUNDS = {"word-ladder": {"start": "peace"}, "pagerank": {"rounds": 2}}


class Cluster:
    def __init__(self, folder: Path, workers: int = 2) -> None:
        self.folder, self.size = folder, workers
        self.url = ""
        self.workers: list[subprocess.Popen] = []
        self._started: dict[subprocess.Popen, Path] = {}

    def __enter__(self):
        try:
            master = self._start("master.Master")
            self.url = self._await(master, r"Starting Spark master at (spark://\S+)")[1]
            for number in range(self.size):
                options = ["--cores", "1", "--memory", "2g", "-d", self.folder / f"work-{number}"]
                self.workers.append(self._start("worker.Worker", *options, self.url))
            for worker in self.workers:
                self._await(worker, "Successfully registered with master")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_) -> None:
        for process in reversed(self._started):
            self.kill(process)

    def kill(self, process: subprocess.Popen) -> None:
        """End a daemon with its executors and their tasks, as a power cut would."""
        if process.poll() is None:
            root = psutil.Process(process.pid)
            for member in [root, *root.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()

    def _start(self, role: str, *options: object) -> subprocess.Popen:
        from pyspark.find_spark_home import _find_spark_home

        home = _find_spark_home()
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / f"{len(self._started)}-{role}.log"
        command = [f"{home}/bin/spark-class", f"org.apache.spark.deploy.{role}"]
        command += ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0", *map(str, options)]
        env = os.environ | {
            "SPARK_HOME": home,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": str(self.folder / "local"),
            "SPARK_DAEMON_JAVA_OPTS": "-Dspark.master.rest.enabled=false -XX:TieredStopAtLevel=1",
        }
        with open(log, "wb") as stream:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, env=env
            )
        self._started[process] = log
        return process

    def _await(self, process: subprocess.Popen, pattern: str) -> re.Match:
        give_up = time.monotonic() + START_SECONDS
        while not (found := re.search(pattern, text := self._started[process].read_text())):
            if process.poll() is not None or time.monotonic() > give_up:
                raise RuntimeError(f"the Spark cluster did not start:\n{text[-2000:]}")
            time.sleep(0.1)
        return found


class Spark:
    def __init__(self, cluster, session):
        self.cluster, self.session = cluster, session

    def run(self, job, *args, **options):
        """The run, and its output lines as written."""
        from mrdojo.engine.runners.spark.runner import run_in_session

        output = io.BytesIO()
        run = run_in_session(self.session, Launch(job, list(map(str, args)), **options), output)
        return run, output.getvalue().splitlines()

    def agreed(self, job, *args):
        """As `run`, once the embedded engine has given the same lines or the same failure."""
        run, lines = self.run(job, *args)
        output = io.BytesIO()
        here = run_here(Launch(job, list(map(str, args))), output)
        failures = [each.failure and explain(each.failure) for each in (run, here)]
        assert failures[0] == failures[1], failures
        assert sorted(lines) == sorted(output.getvalue().splitlines())
        return run, lines
