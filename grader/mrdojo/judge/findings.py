"""How a check fails."""

from dataclasses import dataclass, field

from mrdojo.catalog.cases import Case
from mrdojo.engine.messages import Failure
from mrdojo.engine.schedule import Schedule
from mrdojo.judge.evidence import Row, as_table


@dataclass
class Figure:
    unit: str
    value: float
    budget: float
    stopped: bool = False  # the job was stopped here, so the true value is higher
    sentence: str = ""  # the same in words, where the usual ones do not fit

    def __str__(self) -> str:
        value = f"over {_number(self.value)}" if self.stopped else _number(self.value)
        usual = f"Your job comes to {value} {self.unit}. The limit is {_number(self.budget)}."
        return self.sentence or usual


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


@dataclass
class Counterexample:
    case: Case
    schedule: Schedule


@dataclass
class Finding:
    """What a failed check saw."""

    text: str = ""  # what there is to say before the rows, if anything
    diagnosis: str | None = None
    counterexample: Counterexample | None = None
    failure: Failure | None = None  # if the job crashed or was stopped
    stopped_at: Failure | None = None  # if it was stopped only because it had broken a law
    echo: bool = False  # an earlier failure is the one to look at
    rows: list[Row] = field(default_factory=list)
    difference: str = ""  # what was seen to be wrong, as a heading for when no cause is known

    @property
    def evidence(self) -> list[Row]:
        """The rows, after the text as a row with no label."""
        return [("", self.text), *self.rows] if self.text else self.rows

    @property
    def message(self) -> str:
        return "\n\n".join(filter(None, [self.text, as_table(self.rows)]))


class CheckFailed(BaseException):
    """As with pytest's own failures, an `except Exception` in a test does not swallow it."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
