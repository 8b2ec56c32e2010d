"""What a `grade` command says, completed by what its results folder remembers."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.course import FILE_NAME, Course, course_here
from mrdojo.classroom import store
from mrdojo.classroom.folder.places import Place
from mrdojo.classroom.folder.record import Record
from mrdojo.classroom.intake import Student
from mrdojo.classroom.late import DueDates, read_due_dates
from mrdojo.classroom.sheets import Sheet, read_sheet
from mrdojo.errors import UserError
from mrdojo.saving import save


@dataclass
class Options:
    out: Path
    submissions: Path | None = None  # Without any, the work in the results folder is graded.
    course_file: Path | None = None
    challenges: tuple[str, ...] = ()
    sheet: Path | None = None
    column: str | None = None
    gradebook: Path | None = None
    earlier: tuple[Path, ...] = ()
    drop: tuple[str, ...] = ()  # Students and challenges to take out of the assignment.
    unconfined: bool = False


def settle_course(options: Options, record: Record) -> Course:
    """The course that is named, or else the one remembered, or else the current folder's."""
    if options.course_file:
        path = options.course_file
    elif record.course:
        path = record.course.path(options.out)
        if not path.exists():
            raise UserError(
                f"{path}: {options.out} was graded with this, and it is gone. "
                "Name the course file with --course"
            )
    else:
        path = Path("challenges")
    if path.name == "challenges":  # A course may have challenges of its own and no course file.
        if (path.parent / FILE_NAME).is_file():
            path = path.parent / FILE_NAME
        else:
            record.course = Place.of(path, options.out) if path.is_dir() else None
            return course_here(None, path.parent)
    record.course = Place.of(path, options.out)
    return course_here(path)


def settle_sheet(options: Options, record: Record) -> Sheet | None:
    """The sheet that is named, or else the one remembered, or the copy of it if it is gone."""
    out = options.out
    if options.sheet:
        if options.sheet.resolve() in {(out / name).resolve() for name in record.written}:
            raise UserError(f"{options.sheet}: grading wrote this. Name the sheet as downloaded")
        record.sheet = Place.of(options.sheet, out)
    if not record.sheet:
        return None
    path = options.sheet or record.sheet.path(out)
    if not options.sheet and not path.exists():
        path = _copy_of_sheet(out)
    try:
        sheet = read_sheet(path, options.column or record.column)
    except UserError:
        if options.column or not options.sheet:
            raise
        sheet = read_sheet(path)  # Another sheet need not have the column of the last.
    record.column = sheet.column
    return sheet


def keep_sheet(out: Path, sheet: Sheet) -> None:
    save(_copy_of_sheet(out), sheet.original)


def _copy_of_sheet(out: Path) -> Path:
    return out / store.FOLDER / "sheet.csv"


def settle_gradebook(options: Options, record: Record) -> Path | None:
    """The gradebook to write to. Due dates are read from one beside the submissions as well."""
    if options.gradebook:
        record.gradebook = record.due_dates = Place.of(options.gradebook, options.out)
    elif options.submissions and not record.due_dates:
        folder = options.submissions.resolve()
        root = folder.parent if folder.name == "submitted" else folder
        if (root / "submitted").is_dir() and (root / "gradebook.db").is_file():
            record.due_dates = Place.of(root / "gradebook.db", options.out)
    return options.gradebook or (record.gradebook.path(options.out) if record.gradebook else None)


def due_dates_of(options: Options, record: Record) -> DueDates:
    if not record.due_dates:
        return DueDates()
    path = record.due_dates.path(options.out)
    if not path.is_file():
        raise UserError(f"{path}: no such gradebook; `nbgrader generate_assignment` makes it")
    return read_due_dates(path)


def settle_earlier(
    options: Options, record: Record, course: Course
) -> tuple[list[Path], list[str]]:
    """The course's earlier terms and those named, or else remembered; and a note on any gone."""
    if options.earlier:
        record.earlier = [Place.of(path, options.out) for path in options.earlier]
    remembered = [place.path(options.out) for place in record.earlier]
    # Marks must not wait for a folder that was named once and has since been tidied away.
    gone = [path for path in remembered if not (options.earlier or path.exists())]
    paths = [*course.earlier, *(path for path in remembered if path not in gone)]
    this_class = [path.resolve() for path in (options.out, options.submissions) if path]
    for path in paths:
        if path.resolve() in this_class:
            raise UserError(f"{path}: is the class being graded, so it cannot be an earlier term")
    return paths, [f"{path} is gone, so no job was compared with that term" for path in gone]


def declared_challenges(options: Options, record: Record, course: Course) -> list[str]:
    """The assignment's challenges, as far as they are known before the submissions are read."""
    named = [challenge.id for challenge in course.find(options.challenges)]
    listed = [challenge.id for challenge in course.find(course.file.challenges)]
    had = record.challenges
    if not had:
        record.challenges_were_named = bool(named)
        return named or listed
    if added := [name for name in named if name not in had]:
        record.challenges_were_named = True
        if set(had) <= set(named):
            return named
        if record.sheet:
            raise UserError(
                f"{options.out}: holds an assignment of {', '.join(had)}, and {added[0]} would "
                "change every total in its sheet. Name all of the challenges to add one, or "
                "grade into another folder"
            )
        return had + added
    if named or record.challenges_were_named or not listed:
        return had
    if gone := [name for name in had if name not in listed]:
        raise UserError(
            f"{options.out}: has marks for {gone[0]}, which the course file does not list. Keep "
            f"them by naming the challenges with --challenge, or remove them with --drop {gone[0]}"
        )
    return listed


def settle_challenges(
    declared: list[str], students: list[Student], record: Record, course: Course
) -> list[Challenge]:
    """If nothing names the challenges, the class's work does."""
    if not (record.challenges_were_named or course.file.challenges):
        handed_in = Counter(name for student in students for name in student.jobs)
        common = {name for name, count in handed_in.items() if 2 * count > len(students)}
        # One late student's extra job must not lower everyone else's percentage.
        found = common.union(declared or handed_in)
        declared = [challenge.id for challenge in course.available if challenge.id in found]
        rare = [name for name in declared if name not in common]
        if rare and record.sheet and not record.total_is_settled:
            raise UserError(
                f"only some of the class handed in {', '.join(rare)}. Say which challenges "
                "count towards the sheet's total, with --challenge or a course file"
            )
    if not declared:
        raise UserError(
            "there is no job to grade. A job is named after its challenge, as in "
            f"{course.available[0].starter.name}; use --challenge ID to see what was not matched"
        )
    record.challenges = declared
    record.total_is_settled = record.sheet is not None
    return course.find(declared)
