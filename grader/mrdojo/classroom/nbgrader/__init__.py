"""An nbgrader course whose marks come from mrdojo's checks. It needs the `notebooks` extra."""

from importlib.util import find_spec

from mrdojo.errors import UserError

if not find_spec("nbgrader"):
    raise UserError('this needs nbgrader. In the kit\'s folder, run: pip install ".[notebooks]"')

# What a released assignment needs beside its notebook. Hidden, so it is not taken for a job.
KIT_FOLDER = ".mrdojo-kit"
RESULTS_FOLDER = "results"
