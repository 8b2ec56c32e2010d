"""What a `grade` command says, completed by what its results folder remembers.

Each `choose_` function also notes its choice in the record, for the next run.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from mrdojo import shell
from mrdojo.catalog.challenges import MANIFEST, Challenge
from mrdojo.catalog.course import FILE_NAME, Course, course_here
from mrdojo.classroom.platforms import canvas, moodle
from mrdojo.classroom.platforms.sheet import Sheet
from mrdojo.classroom.results import store
from mrdojo.classroom.results.record import Place, Record
from mrdojo.classroom.tables import read_table
from mrdojo.errors import UserError
from mrdojo.escaping import printable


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


# The course


def choose_course(options: Options, record: Record) -> Course:
    """The course that is named, or else the one remembered, or else the current folder's."""
    first_place = record.course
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
    if path.name == "challenges" and (path.parent / FILE_NAME).is_file():
        path = path.parent / FILE_NAME
    # A course may have challenges of its own and no course file.
    course = course_here(None, path.parent) if path.name == "challenges" else course_here(path)
    record.course = Place.of(path, options.out) if path.exists() else None
    _refuse_to_lose_own_tests(options, record, course, first_place)
    return course


def _refuse_to_lose_own_tests(
    options: Options, record: Record, course: Course, first_place: Place | None
) -> None:
    """The kit's tests must never take the place of a course's own just because those are gone."""
    own_tests = record.own_tests
    if own_tests is None:  # An earlier release did not note them, but they may still be there.
        beside = Path(first_place.absolute).with_name("challenges") if first_place else None
        folders = beside.glob(f"*/{MANIFEST}") if beside else []
        own_tests = {path.parent.name.replace("_", "-"): str(path.parent) for path in folders}
    still_own = {challenge.id for challenge in course.available if not challenge.is_built_in}
    dropped = {name.lower().replace("_", "-") for name in options.drop}
    for challenge in record.challenges:
        if challenge in own_tests and challenge not in still_own | dropped:
            raise own_tests_are_missing(options.out, challenge, f"in {own_tests[challenge]}")
    for each in course.available:
        if each.id in record.with_secret_tests and not each.secret and each.id not in dropped:
            raise UserError(
                f"{options.out}: {each.id} was marked with secret tests, and the course now lacks "
                f"them. Put challenges/{each.name}/secret back beside the course file. To mark "
                "without them, leave that folder empty"
            )


def own_tests_are_missing(out: Path, challenge: str, which: str) -> UserError:
    return UserError(
        f"{out}: {challenge} was marked by the course's own tests, {which}, and the course now "
        f"lacks them. Put challenges/{challenge.replace('-', '_')} and its solution back beside "
        "the course file, or name that file with --course. To mark with the kit's tests instead, "
        "grade into a new folder"
    )


# The challenges


def declared_challenges(options: Options, record: Record, course: Course) -> list[str]:
    """The assignment's challenges. It is empty on a first run in which nothing names them."""
    named = [challenge.id for challenge in course.find(options.challenges)]
    listed = [challenge.id for challenge in course.find(course.file.challenges)]
    listed = [name for name in listed if name not in record.dropped]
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
    if set(named) == set(had):  # This answers the question that `choose_challenges` may have asked.
        record.total_is_settled = True
    if named or record.challenges_were_named or not listed:
        return had
    if gone := [name for name in had if name not in listed]:
        raise UserError(
            f"{options.out}: has marks for {gone[0]}, which the course file does not list. Keep "
            f"them by naming the challenges with --challenge, or remove them with --drop {gone[0]}"
        )
    return listed


def choose_challenges(record: Record, course: Course) -> list[Challenge]:
    """If nothing has named them, they are those that anyone in the first run has worked on."""
    begun = [{s.challenge for s in each.submissions if s.is_work} for each in record.students]
    counts = Counter(challenge for challenges in begun for challenge in challenges)
    if not record.challenges:
        starters = {s.challenge for each in record.students for s in each.submissions if s.job}
        found = set(counts or starters) - set(record.dropped)
        record.challenges = [each.id for each in course.available if each.id in found]
    if not record.challenges:
        raise UserError(
            "there is no job to grade. A job is named after its challenge, as in "
            f"{course.available[0].starter.name}; use --challenge ID to see what was not matched"
        )
    is_named = record.challenges_were_named or course.file.challenges
    if record.sheet and not (is_named or record.total_is_settled):
        # One student's extra job would lower everyone else's percentage.
        students = sum(1 for challenges in begun if challenges)
        if some := [name for name in record.challenges if counts[name] < students]:
            options = [word for name in record.challenges for word in ("--challenge", name)]
            raise UserError(
                f"only some of the class handed in {', '.join(some)}. Say which challenges count "
                "towards the sheet's total, in a course file or with these options. Leave out, "
                f"or --drop, any that was not set: {shell.command(*options)}"
            )
    record.total_is_settled = record.sheet is not None
    return course.find(record.challenges)


# The sheet, the gradebook and earlier terms


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """A Canvas gradebook export or Moodle grading worksheet, ready to take marks in `column`."""
    table = read_table(path)
    try:
        sheet = canvas.read_gradebook(table, column) or moodle.read_worksheet(table, column)
    except UserError as error:
        raise UserError(printable(f"{path}: {error}")) from None
    if not sheet:
        raise UserError(
            f"{path}: is neither a Canvas gradebook export (with the columns Student and ID) nor "
            'a Moodle grading worksheet (with rows that start like "Participant 123")'
        )
    return sheet


def choose_sheet(options: Options, record: Record) -> tuple[Sheet | None, bytes]:
    """The sheet that is named, or else the one remembered, with the bytes to keep of it.

    A remembered one that is gone, or has become another assignment's, gives way to our copy.
    """
    out, copy = options.out, copy_of_sheet(options.out)
    kept = read_sheet(copy, record.column) if record.sheet and copy.is_file() else None
    if options.sheet:
        if options.sheet.resolve() in {(out / name).resolve() for name in record.written}:
            raise UserError(f"{options.sheet}: grading wrote this. Name the sheet as downloaded")
        record.sheet = Place.of(options.sheet, out)
    if not record.sheet:
        return None, b""
    path = options.sheet or record.sheet.path(out)
    try:
        sheet = read_sheet(path, options.column or record.column)
    except UserError:
        if options.column or not (options.sheet or kept):
            raise
        path = options.sheet or copy
        sheet = read_sheet(path, None if options.sheet else record.column)
    is_in_use = kept and any(map(kept.entry_of, record.students))
    if kept and is_in_use and not options.column and not sheet.is_for_the_assignment_of(kept):
        if options.sheet:
            raise UserError(
                f"{path}: is for another assignment than the sheet that {out} was graded with. "
                "Give each assignment its own --out. If these marks do belong in it, add "
                + shell.command("--column", sheet.column)
            )
        path, sheet = copy, kept
    record.column = sheet.column
    return sheet, path.read_bytes()


def copy_of_sheet(out: Path) -> Path:
    return out / store.FOLDER / "sheet.csv"


def choose_gradebook(options: Options, record: Record) -> Path | None:
    """The gradebook to write to. Due dates are read from one beside the submissions as well."""
    if options.gradebook:
        record.gradebook = record.due_dates = Place.of(options.gradebook, options.out)
    elif options.submissions and not record.due_dates:
        folder = options.submissions.resolve()
        root = folder.parent if folder.name == "submitted" else folder
        if (root / "submitted").is_dir() and (root / "gradebook.db").is_file():
            record.due_dates = Place.of(root / "gradebook.db", options.out)
    return options.gradebook or (record.gradebook.path(options.out) if record.gradebook else None)


def choose_earlier_terms(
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
