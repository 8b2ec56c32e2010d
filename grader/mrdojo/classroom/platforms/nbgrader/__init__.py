"""An nbgrader course whose marks come from mrdojo's checks.

Only `database` works without the `notebooks` extra.
"""

from importlib.util import find_spec

from mrdojo.errors import UserError, how_to_install

RESULTS_FOLDER = "results"


def require_nbgrader() -> None:
    if not find_spec("nbgrader"):
        raise UserError(f"this needs nbgrader. {how_to_install('notebooks')}")
