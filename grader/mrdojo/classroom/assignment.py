"""One run of `mrdojo grade`.

A run adds what it is given to the results folder's record of the assignment. Then it works out
every mark, table and page afresh from that record, so the way there makes no difference to them.
"""

from dataclasses import dataclass
from pathlib import Path

from mrdojo import shell
from mrdojo.checks.runner.reads import digest_of
from mrdojo.checks.settings import settings_for
from mrdojo.classroom import adjustments, collecting, grading, outputs
from mrdojo.classroom.adjustments import Adjustment, Adjustments
from mrdojo.classroom.folder import deliveries, publishing, upgrading
from mrdojo.classroom.folder.changes import changes, last_result_key, remember_marks
from mrdojo.classroom.folder.deliveries import WholeClass
from mrdojo.classroom.folder.record import save_record
from mrdojo.classroom.grades import ClassResults, Grade, StudentMarks
from mrdojo.classroom.grading import Progress
from mrdojo.classroom.intake import Intake
from mrdojo.classroom.late import DueDates, LateJudge
from mrdojo.classroom.options import (
    Options,
    declared_challenges,
    due_dates_of,
    keep_sheet,
    settle_challenges,
    settle_course,
    settle_earlier,
    settle_gradebook,
    settle_sheet,
)
from mrdojo.classroom.roster import Roster
from mrdojo.classroom.similarity.earlier import read_earlier
from mrdojo.classroom.similarity.pairs import Pair, similar_pairs
from mrdojo.classroom.similarity.twins import shipped_twin
from mrdojo.classroom.store import Store, open_store
from mrdojo.errors import UserError


@dataclass
class Outcome:
    results: ClassResults
    changes: list[str]
    remarks: list[str]  # On this run. The results' own notes hold for any run.
    written: list[Path]


def grade_assignment(options: Options, progress: Progress = lambda *_: None) -> Outcome:
    _refuse_a_bad_start(options)
    with open_store(options.out) as store:
        return _Run(options, store).finish(progress)


def _refuse_a_bad_start(options: Options) -> None:
    """What can be found wrong before the results folder is made."""
    record = upgrading.record_of(options.out)
    settle_course(options, record).find(options.challenges)
    settle_sheet(options, record)
    if not options.unconfined:
        grading.require_confinement("pass --unconfined")
    if not (source := options.submissions):
        if not record.deliveries:
            raise UserError(f"{options.out}: holds no work yet. Name the submissions to grade")
        return
    if not source.exists():
        raise UserError(f"{source}: no such file or folder")
    if (source / "submitted").is_dir():
        source /= "submitted"
    if options.out.resolve().is_relative_to(source.resolve()):
        raise UserError(f"{options.out}: is among the submissions; choose a folder outside them")


class _Run:
    def __init__(self, options: Options, store: Store) -> None:
        self.options, self.out, self.store = options, options.out, store
        self.record = upgrading.record_of(self.out)
        self.is_upgrade = upgrading.needs_upgrade(self.record)
        self.remarks: list[str] = []
        publishing.refuse_to_lose_edits(self.out, self.record)
        self.course = settle_course(options, self.record)
        if self.is_upgrade and not options.course_file and not self.record.course:
            upgrading.refuse_another_course(self.out, self.record, self.course)
        self.sheet = settle_sheet(options, self.record)
        self.gradebook = settle_gradebook(options, self.record)
        self.untouched: set[str] = set()  # The challenges that --challenge leaves as they are.
        if options.challenges and not self.is_upgrade:
            named = {challenge.id for challenge in self.course.find(options.challenges)}
            self.untouched = set(self.record.challenges) - named

    def finish(self, progress: Progress) -> Outcome:
        adjustments.create(self.out, upgrading.hand_edits(self.out) if self.is_upgrade else [])
        applied = digest_of(self.out / adjustments.FILE_NAME)
        rows = adjustments.read_adjustments(self.out, self.course)
        whole, results = self._collect(rows)
        decisions = self._list_marks(results, rows)
        due_dates = due_dates_of(self.options, self.record)
        earlier = self._earlier_terms(results)
        if self.gradebook:
            from mrdojo.classroom.nbgrader import gradebook

            gradebook.require_assignments(self.gradebook, results.challenges)
        self._remember_the_work()  # From here on, an interrupted run can be resumed.

        settings = settings_for(self.course, not self.options.unconfined, self.store.secret)
        if out_of_date := grading.check_class(results, settings, self.store, progress):
            self.remarks.append(
                f"{out_of_date} marks for other challenges are from tests or limits that have "
                "changed since. To check them again, run: "
                + shell.command("mrdojo", "grade", "--out", self.out)
            )
        self._decide(results, whole, decisions, due_dates)
        progress("comparing the jobs", 1)
        pairs = similar_pairs(results.challenges, results.intake, earlier)
        progress("writing the pages", 1)
        written = self._publish(results, pairs)
        if self.gradebook:
            self.remarks += gradebook.write(self.gradebook, results, self.course)
        changed = changes(self.record.students, results)
        self.record.applied = applied
        remember_marks(self.record, results, self.sheet)
        save_record(self.out, self.record)
        return Outcome(results, changed, self.remarks, written)

    def _collect(self, rows: list[Adjustment]) -> tuple[WholeClass, ClassResults]:
        """The whole class's work, with these submissions added to it."""
        record, course = self.record, self.course
        for name in self.options.drop:
            collecting.drop(name, record, course)
        declared = record.challenges = declared_challenges(self.options, record, course)
        known = deliveries.whole_class(record.deliveries, {}, self.store.jobs).intake.students
        choices = collecting.choices_in(rows, Roster(known, self.sheet), declared)
        if source := self.options.submissions:
            delivery = collecting.read_delivery(source, course, choices, record, self.store)
            if self.sheet:
                collecting.use_platform_ids(delivery, known, self.sheet)
            collecting.refuse_another_assignment(source, delivery, record)
            if self.is_upgrade:
                present = {*delivery.parcels, *self.options.drop}
                upgrading.refuse_part_of_the_class(self.out, record, present)
            deliveries.receive(record.deliveries, delivery, self.untouched)
            for name in self.options.drop:
                delivery.parcels.pop(name, None)
        chosen = collecting.chosen_files(choices, course)
        whole = deliveries.whole_class(record.deliveries, chosen, self.store.jobs)
        if not whole.intake.students:
            raise UserError(f"{self.out}: would have no student left")
        challenges = settle_challenges(declared, whole.intake.students, record, course)
        if source:
            self.remarks += collecting.remarks_on(source, delivery, whole, record.challenges)
        return whole, ClassResults(challenges, whole.intake)

    def _list_marks(self, results: ClassResults, rows: list[Adjustment]) -> Adjustments:
        """Give each student a mark for each challenge, which is still to be worked out."""
        students = results.intake.students
        points = {each.id: self.course.points_for(each) for each in results.challenges}
        adjustments.refuse_what_does_not_fit(rows, points)
        if unread := sorted({name for row in rows for name in row.other_columns}):
            results.notes.append(
                f"These columns of adjustments.csv are not read: {', '.join(unread)}."
            )
        roster = Roster(students, self.sheet)
        decisions = roster.adjustments(rows, [*self.record.former_students, *self.record.students])
        students += roster.scored_without_work(rows)
        students.sort(key=lambda student: student.id)
        for student in students:
            grades = [Grade(student, challenge, maximum) for challenge, maximum in points.items()]
            results.students.append(StudentMarks(student, grades, student.name))
        for grade in results.all_grades:
            if problem := grade.student.problems.get(grade.challenge):
                grade.hold(problem)
            if grade.challenge in self.untouched:
                grade.result_key = last_result_key(self.record, grade)
        return decisions

    def _earlier_terms(self, results: ClassResults) -> dict[str, Intake]:
        paths, notes = settle_earlier(self.options, self.record, self.course)
        results.notes += notes
        return read_earlier(paths, self.course, self.store.scratch)

    def _remember_the_work(self) -> None:
        if self.is_upgrade:
            self.remarks.append(upgrading.adopt_old_files(self.out, self.record))
        if self.sheet:
            keep_sheet(self.out, self.sheet)
        self.record.applied = None
        save_record(self.out, self.record)
        pieces = deliveries.all_pieces(self.record.deliveries)
        self.store.forget_jobs_except([piece.job.job for piece in pieces if piece.job])

    def _decide(
        self, results: ClassResults, whole: WholeClass, decisions: Adjustments, dates: DueDates
    ) -> None:
        """After the checks come the late rule and then the instructor."""
        challenges = {challenge.id: challenge for challenge in results.challenges}
        late = LateJudge(self.course.file.late, dates, self.sheet)
        for grade in results.all_grades:
            student = grade.student.id
            adjustment = decisions.on(student, grade.challenge)
            if grade.work:
                came_as = whole.sources[student, grade.challenge].parcels[student].student
                late.judge(grade, came_as.platform, adjustment)
                grade.same_as = shipped_twin(challenges[grade.challenge], grade.work.job)
            adjustment.settle(grade)
        results.notes += late.notes()
        is_old_worksheet = self.sheet and self.sheet.platform == "moodle" and not self.options.sheet
        if is_old_worksheet and self.options.submissions and self.course.file.late.has_penalty:
            self.remarks.append(
                "Lateness comes from the worksheet that you named before. If any of this work is "
                "newer, download the worksheet again and name it with --sheet."
            )

    def _publish(self, results: ClassResults, pairs: list[Pair]) -> list[Path]:
        drafts = self.store.scratch / "drafts"
        if self.sheet and self.record.sheet:
            name = f"upload-{Path(self.record.sheet.absolute).name}"
            outputs.write_sheet(results, self.sheet, drafts / name)
        outputs.write_the_rest(results, pairs, self.sheet, drafts)
        publishing.publish(drafts, self.out, self.record)
        return [self.out / path.name for path in sorted(drafts.iterdir())]
