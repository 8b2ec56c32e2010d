"""An nbgrader course whose marks come from mrdojo's checks. It needs the `notebooks` extra."""

from importlib.util import find_spec

from mrdojo.errors import UserError, how_to_install

if not find_spec("nbgrader"):
    raise UserError(f"this needs nbgrader. {how_to_install('notebooks')}")

RESULTS_FOLDER = "results"
