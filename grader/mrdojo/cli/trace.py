"""`mrdojo trace`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mrdojo.cli.jobs import job_arguments

if TYPE_CHECKING:
    from mrdojo.engine.runners.scripts import Scripts


@click.command(context_settings={"ignore_unknown_options": True})
@job_arguments("ID|JOB.py", with_passes=True)
@click.option(
    "--job", "own_file", type=click.Path(path_type=Path), help="Use this file for the challenge."
)
@click.option("--solution", is_flag=True, help="Use the reference job.")
@click.option("--failure", type=click.IntRange(1), metavar="N", help="Replay a failed check.")
@click.option("--full", is_flag=True, help="Draw the flow; by default, of the real data.")
@click.option("-o", "--html", "page", type=click.Path(path_type=Path), help="Write a page here.")
@click.option("--splits", type=click.IntRange(1, 64), metavar="N", help="Map tasks for each file.")
@click.option("--reducers", type=click.IntRange(1, 64), metavar="N", help="Reduce tasks.")
@click.option(
    "--order",
    type=click.Choice(["input", "reversed", "shuffled"]),
    help="How each key's values arrive.",
)
def trace(
    job: "str | Scripts",
    args: list[str],
    own_file: Path | None,
    solution: bool,
    failure: int | None,
    full: bool,
    page: Path | None,
    **schedule: Any,
) -> None:
    """Show a job at work, record by record.

    With only an ID, it traces your job on the worked example, with 2 splits and 2 reducers. For a
    large input it draws the flow of records and each reducer's load, with 4 of each.
    """
    from mrdojo.escaping import printable
    from mrdojo.report.running import progress_bar
    from mrdojo.saving import refuse_unless_a_page, save
    from mrdojo.trace.request import Request
    from mrdojo.workspace.folder import Workspace

    if page:
        refuse_unless_a_page(page)
    choices = {name: value for name, value in schedule.items() if value}
    with progress_bar() as progress:
        request = Request(job, args, choices, own_file, solution, failure, full, page, progress)
        traced = request.trace(Workspace.around(Path.cwd()))
    if page:
        save(page, traced.page().encode())
    click.echo(f"Saved {printable(str(page))}" if page else traced.text())
