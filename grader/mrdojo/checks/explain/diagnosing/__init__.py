"""Names the cause of a failure by experiment: what breaks the job, and what mends it."""

from mrdojo.checks.explain.diagnosing import from_answer, from_mending, from_schedule
from mrdojo.checks.explain.diagnosing.experiments import SMALL_BYTES, Experiments
from mrdojo.checks.explain.diagnosing.from_answer import OwnDiagnosis
from mrdojo.checks.explain.diagnosing.from_crash import cause_of_crash
from mrdojo.checks.explain.diagnosing.swallowing import swallowed_error
from mrdojo.checks.explain.shrinking import is_runaway
from mrdojo.checks.judge import Judge, JudgedRun

__all__ = ["SMALL_BYTES", "Diagnostician"]


class Diagnostician:
    def __init__(
        self, judge: Judge, first: JudgedRun, smallest: JudgedRun, own: OwnDiagnosis
    ) -> None:
        self.lab, self.own = Experiments(judge, first, smallest), own
        self._swallowed = ""

    def cause(self) -> str | None:
        lab, smallest = self.lab, self.lab.smallest
        if is_runaway(smallest) or not smallest.run.steps:
            return cause_of_crash(smallest.run)
        if smallest.schedule.differences():
            return from_schedule.cause(lab) or (None if lab.small else cause_of_crash(smallest.run))
        if not lab.small:
            return cause_of_crash(smallest.run)
        return (
            cause_of_crash(smallest.run)
            or from_mending.waived_rule(lab)
            or self._from_output()
            or from_mending.kinder_schedule(lab)
            or from_mending.tidier_input(lab)
        )

    def evidence(self, cause: str | None) -> str:
        """What was seen, when the input and output do not show it."""
        return self._swallowed if cause == "swallowed-error" else ""

    def _from_output(self) -> str | None:
        smallest = self.lab.smallest
        if smallest.run.failure:
            return None
        if smallest.comparison.malformed is not None:
            return "output-format"
        self._swallowed = swallowed_error(self.lab)
        return "swallowed-error" if self._swallowed else from_answer.cause(self.lab, self.own)
