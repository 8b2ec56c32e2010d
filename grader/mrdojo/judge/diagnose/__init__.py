"""Names the cause of a failure by experiment: what breaks the job, and what mends it."""

from mrdojo.judge.diagnose import from_answer, from_crash, from_mending, from_schedule
from mrdojo.judge.diagnose.experiments import Experiments
from mrdojo.judge.diagnose.hidden_errors import swallowed_error
from mrdojo.judge.diagnose.uncalled import uncalled_methods


def diagnose(lab: Experiments) -> tuple[str | None, dict[str, str]]:
    """The cause, and under their labels any facts that the input and output do not show.

    The signs are looked for in turn, the most telling first.
    """
    smallest, files = lab.smallest, lab.judge.job.files
    failure = smallest.run.failure
    suspects = [method for method in uncalled_methods(files) if method.may_change_the_answer]
    never_called = "never-called", {"Your code": "\n".join(map(str, suspects))}
    if smallest.has_too_many_steps:
        return from_crash.cause(smallest.run), {}
    if smallest.case.first_docno and not smallest.is_runaway:
        return "long-docnos", {}
    if not failure and any(method.meant for method in suspects):
        return never_called
    if cause := from_schedule.cause(lab) or from_crash.cause(smallest.run):
        return cause, {}
    if suspects:
        return never_called
    if lab.can_experiment and not smallest.schedule.differences():
        cause = from_mending.waived_rule(lab)
        if not cause and (error := swallowed_error(lab)):
            return "swallowed-error", {"Caught": error}
        cause = (
            cause
            or from_answer.cause(lab)
            or from_mending.kinder_schedule(lab)
            or from_mending.tidier_input(lab)
        )
    if failure:
        return cause or from_crash.last_resort(failure, files), {}
    return cause or (None if smallest.is_small else "only-when-large"), {}
