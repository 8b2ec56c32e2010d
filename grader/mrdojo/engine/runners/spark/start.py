"""Starts Spark for one run, or says why it cannot be started."""

import os
import shutil
import warnings
from importlib.util import find_spec
from typing import BinaryIO

from mrdojo.engine.results import Run
from mrdojo.engine.runners.launch import Launch
from mrdojo.errors import UserError, how_to_install


def obstacle() -> str | None:
    """Why Spark cannot start on this machine, if that is plain without trying."""
    if not find_spec("pyspark"):
        return f"Spark needs pyspark. {how_to_install('spark')}"
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
        where = f"JAVA_HOME ({home}) has no bin/java" if home else "there is no `java` on the PATH"
        return f"Spark needs Java 17 or later, and {where}"
    return None


def run_on_spark(launch: Launch, output: BinaryIO, master: str | None) -> Run:
    """Run on a cluster, or on this machine. Nothing is written unless the whole job succeeds."""
    if reason := obstacle():
        raise UserError(reason)
    # pyspark warns about versions of pandas, which nothing here uses.
    warnings.filterwarnings("ignore", category=FutureWarning, module="pyspark")
    from mrdojo.engine.runners.spark.runner import run_in_session
    from mrdojo.engine.runners.spark.session import Session

    with Session(master) as session:
        return run_in_session(session, launch, output)
