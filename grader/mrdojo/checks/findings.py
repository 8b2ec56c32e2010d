"""How a check fails."""

from dataclasses import dataclass

from mrdojo.checks.results import Counterexample
from mrdojo.engine.messages import Failure


@dataclass
class Finding:
    """What a failed check saw."""

    message: str
    diagnosis: str | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None  # if the job crashed or was stopped
    stopped_at: Failure | None = None  # if it was stopped only because it had broken a law
    echo: bool = False  # an earlier failure is the one to look at


class CheckFailed(BaseException):
    """As with pytest's own failures, an `except Exception` in a test does not swallow it."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
