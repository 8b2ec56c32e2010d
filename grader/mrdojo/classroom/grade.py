"""One run of `mrdojo grade`.

A run adds the submissions that it is given to the results folder's record. Then it works out every
mark, table and page afresh from that record. `_Run.finish` has the steps in order.
"""

from dataclasses import dataclass
from pathlib import Path

from mrdojo import shell
from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.runner.reads import digest_of
from mrdojo.classroom import adjustments, intake, options
from mrdojo.classroom.adjustments import Adjustment
from mrdojo.classroom.checker import ClassChecker, Progress, require_confinement
from mrdojo.classroom.decisions import list_marks
from mrdojo.classroom.late import DueDates, LateRule
from mrdojo.classroom.marks import ClassMarks, Grade
from mrdojo.classroom.options import Options
from mrdojo.classroom.platforms.nbgrader import require_nbgrader
from mrdojo.classroom.platforms.nbgrader.database import read_due_dates
from mrdojo.classroom.results import changes, outputs, upgrade
from mrdojo.classroom.results.record import Record, save_record
from mrdojo.classroom.results.store import Store, open_store
from mrdojo.classroom.similarity.terms import compare_class, read_earlier
from mrdojo.errors import UserError
from mrdojo.saving import save


@dataclass
class Outcome:
    marks: ClassMarks
    checked: int  # The jobs that were run this time.
    changes: list[str]
    remarks: list[str]  # On this run. The marks' own notes hold for any run.
    written: list[Path]


def grade_assignment(given: Options, progress: Progress = lambda *_: None) -> Outcome:
    _refuse_a_bad_start(given)
    with open_store(given.out) as store:
        return _Run(given, store, progress).finish()


def _refuse_a_bad_start(given: Options) -> None:
    """What can be found wrong before the results folder is made."""
    record = upgrade.open_record(given.out)
    options.choose_course(given, record).find(given.challenges)
    options.choose_sheet(given, record)
    if given.gradebook:
        require_nbgrader()
    if not given.unconfined:
        require_confinement("pass --unconfined")
    if not (source := given.submissions):
        if not record.students:
            raise UserError(f"{given.out}: holds no work yet. Name the submissions to grade")
        return
    if not source.exists():
        raise UserError(f"{source}: no such file or folder")
    if (source / "submitted").is_dir():
        source /= "submitted"
    if given.out.resolve().is_relative_to(source.resolve()):
        raise UserError(f"{given.out}: is among the submissions; choose a folder outside them")


class _Run:
    def __init__(self, given: Options, store: Store, progress: Progress) -> None:
        self.given, self.out, self.store, self.progress = given, given.out, store, progress
        self.record: Record = upgrade.open_record(self.out)
        self.is_upgrade = upgrade.is_of_format_1(self.record)
        self.remarks: list[str] = []
        outputs.refuse_to_lose_edits(self.out, self.record)
        last_course = self.record.course
        self.course = options.choose_course(given, self.record)
        if (
            last_course
            and self.record.course
            and last_course.absolute != self.record.course.absolute
        ):
            self.remarks.append(
                f"The course is now {self.record.course.absolute}, and was {last_course.absolute}. "
                "If that is wrong, name the right one with --course."
            )
        if self.is_upgrade and not given.course_file and not self.record.course:
            upgrade.refuse_another_course(self.out, self.record, self.course)
        self.sheet, self.sheet_bytes = options.choose_sheet(given, self.record)
        self.gradebook = options.choose_gradebook(given, self.record)
        self.left_alone: set[str] = set()  # The challenges that --challenge leaves as they are.
        if given.challenges and not self.is_upgrade:
            named = {challenge.id for challenge in self.course.find(given.challenges)}
            self.left_alone = set(self.record.challenges) - named

    def finish(self) -> Outcome:
        record = self.record
        adjustments.create(self.out, upgrade.hand_edits(self.out) if self.is_upgrade else [])
        applied = digest_of(self.out / adjustments.FILE_NAME)
        rows = adjustments.read_adjustments(self.out, self.course)

        # 1. Who is in the class, with which work, and for which challenges.
        challenges = self._collect(rows)
        marks = list_marks(challenges, self.course, record, self.sheet, rows)
        paths, notes = options.choose_earlier_terms(self.given, record, self.course)
        earlier = read_earlier(paths, self.course, self.store.scratch)
        marks.notes += notes
        if self.gradebook:
            from mrdojo.classroom.platforms.nbgrader import gradebook

            gradebook.require_usable(
                f"sqlite:///{self.gradebook.absolute()}", challenges, self.course
            )

        # 2. How late each job is, and what it earns. Nothing is saved until the tests are proved.
        self._note_lateness(marks)
        with ClassChecker(
            self.course, challenges, self.store, not self.given.unconfined
        ) as checker:
            to_check = self._jobs_to_check(marks, checker)
            self._prove(
                [c for c in challenges if any(g.challenge == c.id for g in to_check)], checker
            )
            self._remember_the_work(challenges)  # An interrupted run resumes from here.
            checked = checker.check(to_check, self.progress)

        # 3. The tables, the pages and what goes back to the platform.
        self.progress("comparing the jobs", 1)
        pairs = compare_class(marks, earlier, self.store.similarity)
        self.progress("writing the pages", 1)
        self._add_names_and_scale_for_pages(marks)
        drafts = self.store.scratch / "drafts"
        sheet_name = Path(record.sheet.absolute).name if record.sheet else ""
        outputs.write_drafts(marks, pairs, self.sheet, sheet_name, drafts)
        outputs.publish(drafts, self.out, record)
        if self.gradebook:
            self.remarks += gradebook.write(self.gradebook, marks, self.course)

        changed = changes.changes(record.last_marks, marks)
        changes.remember_marks(record, marks, self.sheet)
        record.applied = applied
        save_record(self.out, record)
        written = [self.out / path.name for path in sorted(drafts.iterdir())]
        return Outcome(marks, checked, changed, self.remarks, written)

    # Step 1

    def _collect(self, rows: list[Adjustment]) -> list[Challenge]:
        """Add these submissions to the record, and return the assignment's challenges."""
        record, given = self.record, self.given
        students_to_drop = []
        for name in given.drop:
            if challenge := intake.challenge_named(name, record, self.course):
                intake.drop_challenge(challenge, record)
            else:
                students_to_drop.append(name)
        record.challenges = options.declared_challenges(given, record, self.course)
        arriving = None
        if given.submissions:
            arriving = intake.Intake(given.submissions, record, self.sheet, rows)
            arriving.add(self.course, self.store, self.left_alone)
        for name in students_to_drop:
            intake.drop_student(name, record, self.sheet)
        if self.is_upgrade:
            present = {*(student.id for student in record.students), *given.drop}
            upgrade.refuse_part_of_the_class(self.out, record, present)
        if not record.students:
            raise UserError(f"{self.out}: would have no student left")
        challenges = options.choose_challenges(record, self.course)
        if arriving:
            self.remarks += arriving.remarks(self.left_alone)
        return challenges

    # Step 2

    def _note_lateness(self, marks: ClassMarks) -> None:
        rule, book = self.course.file.late, self.record.due_dates
        dates = read_due_dates(book.path(self.out)) if book else DueDates()
        late_rule = LateRule(rule, dates, self.sheet)
        for grade in marks.all_grades:
            grade.lateness = late_rule.lateness_of(grade)
        marks.notes += late_rule.notes()
        is_old_worksheet = self.sheet and self.sheet.platform == "moodle" and not self.given.sheet
        if is_old_worksheet and self.given.submissions and rule.has_penalty:
            self.remarks.append(
                "Lateness comes from the worksheet that you named before. If any of this work is "
                "newer, download the worksheet again and name it with --sheet."
            )

    def _jobs_to_check(self, marks: ClassMarks, checker: ClassChecker) -> list[Grade]:
        """All but those of the challenges that are left alone, which get their last results."""
        to_check, out_of_date = [], 0
        for grade in (grade for grade in marks.all_grades if grade.job):
            key = changes.last_result_key(self.record, grade)
            if grade.challenge in self.left_alone and key and (kept := self.store.get(key)):
                grade.result, grade.result_key = kept, key
                out_of_date += not checker.is_checked(grade)
            else:
                to_check.append(grade)
        if out_of_date:
            self.remarks.append(
                f"{out_of_date} marks for other challenges are from tests or limits that have "
                "changed since. To check them again, run: "
                + shell.command("mrdojo", "grade", "--out", self.out)
            )
        return to_check

    def _prove(self, challenges: list[Challenge], checker: ClassChecker) -> None:
        self.progress("trying the course's own solutions", 0)
        proofs = checker.prove(challenges)
        # In a folder from an earlier release, only the stored results tell which tests marked it.
        if self.record.own_tests is not None:
            return
        for challenge in (each for each in challenges if each.is_built_in):
            keys = changes.last_result_keys(self.record, challenge.id)
            results = filter(None, map(self.store.get, keys))
            ran = {c.name for result in results for c in result.checks if c.status != "skipped"}
            if gone := sorted(ran - {check.name for check in proofs[challenge.id].checks}):
                raise options.own_tests_are_missing(self.out, challenge.id, f"such as {gone[0]}")

    def _remember_the_work(self, challenges: list[Challenge]) -> None:
        record = self.record
        if self.is_upgrade:
            self.remarks.append(upgrade.adopt_old_files(self.out, record))
        if self.sheet:
            save(options.copy_of_sheet(self.out), self.sheet_bytes)
        record.own_tests = {
            each.id: str(each.folder) for each in challenges if not each.is_built_in
        }
        record.with_secret_tests = [each.id for each in challenges if each.secret_tests]
        record.applied = None
        save_record(self.out, record)
        jobs = [each.job for student in record.students for each in student.submissions]
        self.store.forget_jobs_except([job for job in jobs if job])

    # Step 3

    def _add_names_and_scale_for_pages(self, marks: ClassMarks) -> None:
        """The pages give each student's name and total as the platform will show them."""
        for each in marks.students:
            if self.sheet and (entry := self.sheet.entry_of(each.student)):
                each.name = entry.name or each.name
                if each.total is not None and not entry.closed:
                    each.scaled = self.sheet.scaled(each.total, each.maximum)
