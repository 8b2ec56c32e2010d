"""The galleries on Spark: sound jobs must stay right, and `robust` mistakes may go wrong."""

import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from checking import SIX
from detection import right_under_mrjob
from measuring import Row, row

from mrdojo.catalog.challenges import Challenge, find_all
from mrdojo.catalog.gallery import gallery
from mrdojo.checks.comparing import Answer, compare
from mrdojo.engine.running import Launch
from mrdojo.engine.spark.executor import run_in_session
from mrdojo.engine.spark.session import Session
from mrdojo.explore.demo import command_line

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from spark_cluster import Cluster

STOCK = ["-r", "spark", "--spark-master", "local[2]", "--no-bootstrap-mrjob"]


@contextmanager
def _on_a_cluster() -> Iterator[Session]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(Path(folder)) as cluster,
        Session(cluster.url) as session,
    ):
        yield session


def _right_on(session: Session, challenge: Challenge, job: Path) -> bool:
    model, output = challenge.module("model"), io.BytesIO()
    case = model.real_data()
    with tempfile.TemporaryDirectory() as folder:
        run = run_in_session(session, Launch(job, command_line(case, Path(folder))), output)
    return not run.failure and compare(Answer(dict(model.solve(case))), output.getvalue()).matches


def _right_under_stock(challenge: Challenge, job: Path) -> bool:
    # mrjob runs whichever spark-submit and python3 are on the PATH.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return right_under_mrjob(challenge, job, STOCK, {"PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"})


def sound_jobs() -> Iterator[Row]:
    sound = [e for challenge in find_all() for e in gallery(challenge) if not e.level]
    with _on_a_cluster() as session:
        wrong = [e.path.stem for e in sound if not _right_on(session, e.challenge, e.path)]
    right = f"{len(sound) - len(wrong)} of {len(sound)}"
    yield row("alternatives that are right on a standalone cluster", right, " ".join(wrong))
    wrong = [c.id for c in SIX if not _right_under_stock(c, c.solution)]
    right = f"{len(SIX) - len(wrong)} of {len(SIX)}"
    yield row("solutions that are right under mrjob's -r spark", right, " ".join(wrong))


def robust_mistakes() -> Iterator[Row]:
    mistakes = [e for challenge in find_all() for e in gallery(challenge) if e.level == "robust"]
    mistakes.sort(key=lambda exhibit: exhibit.diagnosis)
    with _on_a_cluster() as session:
        ours = [_right_on(session, e.challenge, e.path) for e in mistakes]
    for exhibit, right in zip(mistakes, ours, strict=True):
        verdicts = right, _right_under_stock(exhibit.challenge, exhibit.path)
        name = f"{exhibit.diagnosis}: {exhibit.challenge.name}/{exhibit.path.stem}"
        shown = " / ".join("right" if verdict else "wrong" for verdict in verdicts)
        yield row(name, shown, "on --engine spark / -r spark")
