"""`mrdojo demo`."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    default="mrdojo-demo",
    show_default=True,
    help="The folder for the outputs and plots.",
)
def demo(out: Path) -> None:
    """Run, grade and plot six of the solutions on the real data."""
    from mrdojo.catalog.course import Course
    from mrdojo.checks.runner.checkers import check_all
    from mrdojo.checks.settings import CheckRequest, settings_for
    from mrdojo.outputs.demo import show
    from mrdojo.report.verdict import in_brief

    course = Course()
    shown = [challenge for challenge in course.available if challenge.manifest.demo]
    orders = [CheckRequest(c, c.folder, c.solution, c.manifest.points) for c in shown]
    full_marks = True
    for challenge, result in zip(shown, check_all(orders, settings_for(course)), strict=True):
        showing = show(challenge, out)
        full_marks &= result.full_marks
        click.echo(in_brief(result))
        for question, answer in showing.answers.items():
            click.echo(f"  {question}  {click.style(answer, fg='cyan')}")
        click.secho(f"  {showing.output}  {showing.plot}\n", dim=True)
    click.echo("Now write your own: mrdojo init dojo")
    raise SystemExit(not full_marks)
