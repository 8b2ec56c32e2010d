"""One audit, from the command line's job to its result."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from mrdojo.audit import advising, trials
from mrdojo.audit.clock import Clock
from mrdojo.audit.confirming import ByChance, Confirmer
from mrdojo.audit.explaining import fault_of, schedule_rows
from mrdojo.audit.job import AuditedJob
from mrdojo.audit.oracle import Crashed, Oracle
from mrdojo.audit.results import DEFAULT_SECONDS, Audit
from mrdojo.audit.sampling import Sampler
from mrdojo.audit.searching import Search
from mrdojo.audit.sizing import largest_case
from mrdojo.audit.staging import Stage, own_files
from mrdojo.engine.messages import Piece, Plan
from mrdojo.engine.results import Run
from mrdojo.engine.runners.launch import Launch
from mrdojo.engine.sandbox.pool import WorkerPool
from mrdojo.errors import UserError
from mrdojo.judge.causes import crash_with_its_cause
from mrdojo.judge.judge import JudgedRun, OutOfTime

# The rest of the time is for what was found: to make sure of it, shrink it and explain it.
SHARE_FOR_SEARCHING = 0.75
STAMPED = "The job stamps its records with the time or a random id. Stamps were overlooked."
RANDOM = (
    "The job is random: its answer changes even when its schedule does not. So answers could not "
    "be compared, and only crashes were looked for."
)
NO_OUTPUT = "The job wrote no records, so there was little to compare."


@dataclass
class Auditor:
    launch: Launch
    any_order: bool = False
    seconds: float = DEFAULT_SECONDS
    wants_page: bool = False
    page: str = ""  # the trace of the fault, once one has been found

    def audit(self) -> Audit:
        """Raises UserError if the job cannot be run, even as on a laptop."""
        with WorkerPool(hash_seeds=trials.HASH_SEEDS) as workers:
            return self.audit_with(workers)

    def audit_with(self, workers: WorkerPool) -> Audit:
        clock = Clock(self.seconds, self.launch.progress)
        try:
            result = self._audit(*self._job_and_input(workers, clock))
        except Crashed as crashed:
            raise UserError(crash_with_its_cause(self.launch, crashed.run)) from None
        except OutOfTime:
            raise UserError(
                f"the audit's {self.seconds:g} seconds ran out while {clock.doing}. If the job "
                "does end, allow more with --seconds"
            ) from None
        result.seconds = round(clock.elapsed, 1)
        return result

    def _job_and_input(self, workers: WorkerPool, clock: Clock) -> tuple[AuditedJob, Sampler]:
        launch = self.launch
        with clock.stopping(workers):
            planned = launch.plan(workers)
        if not planned.start_up.plan:
            raise Crashed(planned)
        plan = _unpinned(planned.start_up.plan)
        full_names: dict[str, str] = {}
        pieces: dict[str, Piece] = {}
        for split in launch.inputs(plan, workers.root):
            name = PurePath(split.name).name
            if name in pieces:
                name = f"{name} ({len(pieces) + 1})"
            full_names[name], pieces[name] = split.name, split.piece
        sampler = Sampler(pieces, clock, keeps_files_whole=plan.steps[0].reads_whole_files)
        if not sampler.size:
            raise UserError(f"{', '.join(pieces)}: is empty, so there is nothing to audit")
        program = launch.program(plan, Path(tempfile.mkdtemp(dir=workers.root)))
        stage = Stage(program, plan, list(full_names.values()), workers.root)
        files = own_files(launch.script, plan)
        return AuditedJob(launch.script.name, files, stage, full_names, workers, clock), sampler

    def _audit(self, job: AuditedJob, sampler: Sampler) -> Audit:
        oracle = Oracle(job)
        case = largest_case(oracle, sampler)
        on_a_laptop = oracle.latest
        audited = sum(map(len, case.inputs().files.values()))
        result = Audit(job.script, input_bytes=sampler.size, audited_bytes=audited)
        if not oracle.answer(case).lines:
            result.notes.append(NO_OUTPUT)
        while True:
            try:
                self._look_for_a_fault(Search(oracle, sampler, case), on_a_laptop, result)
                break
            except ByChance:
                oracle.allow_for_chance()
        if oracle.leniency.stamps:
            result.is_random = True
            result.notes.append(RANDOM if oracle.leniency.everything else STAMPED)
        result.advice += advising.on_the_shuffle(on_a_laptop)
        with suppress(OutOfTime), job.clock.until(SHARE_FOR_SEARCHING):
            if not result.fault:
                job.clock.begin("measuring growth")
                result.advice += advising.on_growth(oracle, sampler, case)
        return result

    def _look_for_a_fault(self, search: Search, on_a_laptop: Run, result: Audit) -> None:
        oracle = search.oracle
        confirmer = Confirmer(oracle, search.sampler)
        suspects = search.suspects(on_a_laptop)
        result.tried = search.tried
        while suspect := _next_in_time(suspects, search, result):
            try:
                smallest = confirmer.smallest(suspect)
            except OutOfTime:
                if not confirmer.has_met_rounding:
                    raise
                result.is_cut_short = True  # Most likely it was only rounding again.
                return None
            if smallest:
                return self._report(oracle, smallest, result)
        suspect = None if self.any_order else search.in_another_order
        if suspect and (smallest := confirmer.smallest(suspect, any_order=False)):
            self._report(oracle, smallest, result, "list-order")

    def _report(
        self, oracle: Oracle, judged: JudgedRun, result: Audit, cause: str | None = None
    ) -> None:
        result.fault = fault_of(oracle, judged, cause)
        if self.wants_page:
            from mrdojo.trace import recording

            judge = oracle.judge(any_order=cause != "list-order")
            detailed = recording.is_small(list(map(Piece, judged.case.inputs().files.values())))
            with oracle.job.clock.until(2):  # The page was asked for, so it may take extra time.
                probes = recording.probes_for(detailed)
                watched = judge.run(judged.case, judged.schedule, probes, judged.answer)
                trace = recording.trace_attempt(judge, watched, detailed)
            del trace.facts["Schedule"]
            schedules = dict(schedule_rows(oracle, judged))
            trace.facts = {"Fault": result.fault.title} | schedules | trace.facts
            self.page = trace.page()


def _next_in_time(suspects: Iterator[JudgedRun], search: Search, result: Audit) -> JudgedRun | None:
    try:
        with search.job.clock.until(SHARE_FOR_SEARCHING):
            return next(suspects, None)
    except OutOfTime:
        if not (search.tried or search.oracle.leniency.stamps):
            raise
        result.is_cut_short = True
        return None


def _unpinned(plan: Plan) -> Plan:
    """A job that asks for several reducers has no say in which keys meet, so any number must do."""
    steps = [
        step if step.pinned_reducers == 1 else replace(step, pinned_reducers=None)
        for step in plan.steps
    ]
    return replace(plan, steps=steps)
