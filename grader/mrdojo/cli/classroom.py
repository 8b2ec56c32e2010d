"""The instructor's commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mrdojo.cli.workspace import course_option, say_written

if TYPE_CHECKING:
    from mrdojo.catalog.course import Course

path = click.Path(path_type=Path)
folder = click.Path(path_type=Path, file_okay=False)
challenge_option = click.option(
    "--challenge", "names", metavar="ID", multiple=True, help="Only this one; may be repeated."
)


@click.command()
@click.argument("submissions", type=path, required=False)
@click.option("--out", type=folder, required=True, help="The assignment's results folder.")
@click.option(
    "--challenge", "challenges", metavar="ID", multiple=True, help="Only this one; may be repeated."
)
@course_option
@click.option("--sheet", type=path, help="A Canvas or Moodle grade sheet to fill in.")
@click.option("--column", help="The sheet's column for these marks.")
@click.option("--gradebook", type=path, help="An nbgrader gradebook.db to write the marks to.")
@click.option(
    "--earlier",
    type=path,
    multiple=True,
    help="An earlier term's submissions or results, to compare jobs with; may be repeated.",
)
@click.option("--drop", metavar="ID", multiple=True, help="Take a student or challenge out.")
@click.option("--unconfined", is_flag=True, help="Run students' code with all of your rights.")
def grade(**given: Any) -> None:
    """Grade a class from a folder or zip of submissions.

    The results folder remembers the work, the course, the challenges and the sheet. Run this
    again to resume, to add late work, or without SUBMISSIONS to apply adjustments.csv or a mended
    test. Exits with 1 if the grader failed on a job.
    """
    from mrdojo.classroom.grade import grade_assignment
    from mrdojo.classroom.marks import GRADER_ERROR
    from mrdojo.classroom.options import Options
    from mrdojo.classroom.summary import summary
    from mrdojo.report.running import progress_bar

    with progress_bar(log_every=15) as progress:
        outcome = grade_assignment(Options(**given), progress)
    click.echo(summary(outcome))
    raise SystemExit(any(grade.status == GRADER_ERROR for grade in outcome.marks.all_grades))


@click.command()
@click.argument("folders", metavar="RESULTS...", type=folder, nargs=-1, required=True)
def total(folders: tuple[Path, ...]) -> None:
    """Add up the marks in several results folders, and print them as CSV."""
    from mrdojo.classroom.totals import totals_csv

    click.echo(totals_csv(folders), nl=False)


@click.command("sample-class")
@click.argument("out", metavar="DIR", type=folder)
@click.option("--students", type=click.IntRange(1, 5000), default=12, show_default=True)
@challenge_option
def sample_class(out: Path, students: int, names: tuple[str, ...]) -> None:
    """Make up a Canvas download and gradebook to try `grade` on."""
    from mrdojo import shell
    from mrdojo.catalog.course import Course
    from mrdojo.classroom.sample import write_sample_class

    course = Course()
    challenges = course.find(names) or [c for c in course.available if c.manifest.demo]
    write_sample_class(out, students, challenges)
    download, sheet = out / "submissions.zip", out / "gradebook.csv"
    grade_it = shell.command(
        "mrdojo", "grade", download, "--sheet", sheet, "--out", out / "results"
    )
    click.echo(f"Now try: {grade_it}")


@click.command()
@click.argument("new_id", metavar="ID")
@click.option(
    "--from",
    "kind",
    type=click.Choice(["text", "table", "graph"]),
    default="text",
    show_default=True,
    help="The kind of input to start from.",
)
def new(new_id: str, kind: str) -> None:
    """Start a private challenge in this folder, and self-check it."""
    from mrdojo.authoring.new import scaffold
    from mrdojo.catalog.course import course_here

    for name in scaffold(new_id, Path.cwd(), kind):
        click.echo(f"Wrote {name}")
    click.echo(f"It works as it is. Make it your own, then run: mrdojo selfcheck {new_id}\n")
    _selfcheck(course_here(None), (new_id,))


@click.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@course_option
def selfcheck(names: tuple[str, ...], course_file: Path | None) -> None:
    """Check that a challenge's text, tests and solution agree."""
    from mrdojo.catalog.course import course_here

    _selfcheck(course_here(course_file), names)


def _selfcheck(course: "Course", names: tuple[str, ...]) -> None:
    from textwrap import indent

    from mrdojo.authoring.selfcheck import selfcheck
    from mrdojo.report.symbols import mark

    sound = True
    for challenge, faults in selfcheck(course.find(names) or course.chosen, course):
        click.echo(f"{mark('failed' if faults else 'passed')} {challenge.id}")
        for fault in faults:
            click.echo(indent(fault, "    "))
        sound = sound and not faults
    raise SystemExit(not sound)


@click.group()
def export() -> None:
    """Write the challenges as a course for another tool."""


@export.command("nbgrader")
@click.argument("out", metavar="DIR", type=folder)
@challenge_option
@course_option
def export_nbgrader(out: Path, names: tuple[str, ...], course_file: Path | None) -> None:
    """Write an nbgrader course with one assignment for each challenge. Overwrites nothing."""
    from mrdojo.catalog.course import course_here
    from mrdojo.classroom.platforms.nbgrader import require_nbgrader

    require_nbgrader()
    from mrdojo.classroom.platforms.nbgrader.export import export_course

    course = course_here(course_file)
    challenges = course.find(names) or course.chosen
    say_written(*export_course(out, course, challenges))
    click.echo(f"Next, in {out}: nbgrader generate_assignment {challenges[0].id}")


@export.command("gradescope")
@click.argument("archive", metavar="FILE.zip", type=path)
@challenge_option
@course_option
@click.option(
    "--minutes",
    type=click.FloatRange(1, 40),
    default=10,
    show_default=True,
    help="The autograder's timeout, as set on Gradescope.",
)
def export_gradescope(
    archive: Path, names: tuple[str, ...], course_file: Path | None, minutes: float
) -> None:
    """Write a Gradescope autograder for the course."""
    import secrets

    from mrdojo.catalog.course import course_here
    from mrdojo.classroom.platforms.gradescope.export import export_package
    from mrdojo.classroom.platforms.gradescope.package import PackageSettings

    course = course_here(course_file)
    challenges = course.find(names) or course.chosen
    settings = PackageSettings(secrets.token_hex(16), minutes)
    export_package(archive, course, challenges, settings)
    points = sum(map(course.points_for, challenges))
    click.echo(f"Wrote {archive}, which grades {', '.join(c.id for c in challenges)}.")
    click.echo(f"Upload it to a programming assignment with {points:g} autograder points.")
    click.echo("It holds the solutions and a secret seed, so keep it from students.")
