"""`mrdojo cost`."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mrdojo.cli.jobs import job_arguments

if TYPE_CHECKING:
    from mrdojo.catalog.challenges import Challenge
    from mrdojo.cost.comparison import Comparison, Target
    from mrdojo.engine.runners.scripts import Scripts
    from mrdojo.workspace.folder import Workspace


@click.command(context_settings={"ignore_unknown_options": True})
@job_arguments("ID|JOB.py")
@click.option(
    "--job",
    "others",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A job, a zip or a folder of them, in place of yours. It may be repeated.",
)
@click.option("--alternatives", is_flag=True, help="Add the kit's other designs.")
@click.option(
    "--unconfined", is_flag=True, help="Run those jobs even where they cannot be confined."
)
@click.option("--size", metavar="SIZE", help="Forecast for this much input, such as 800GB.")
@click.option("--machines", type=int, metavar="N", help="For the forecast. Default: 20.")
@click.option("--assume", metavar="NAME=VALUE", multiple=True, help="Change an assumption.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Draw a .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def cost(
    job: "str | Scripts",
    args: list[str],
    others: tuple[Path, ...],
    alternatives: bool,
    unconfined: bool,
    size: str | None,
    machines: int | None,
    assume: tuple[str, ...],
    output: Path | None,
    as_json: bool,
) -> None:
    """Show what a job costs, and forecast it on a cluster.

    With only an ID, it sets your job beside the reference on the real data. It changes no mark.
    Exits with 1 if a job failed, and so has no figures or no forecast.
    """
    from mrdojo.cost import words
    from mrdojo.cost.cluster import Cluster, bytes_in
    from mrdojo.cost.comparison import Target
    from mrdojo.engine.dialects.known import names_a_job
    from mrdojo.engine.sandbox.confine import obstacle
    from mrdojo.errors import UserError
    from mrdojo.report.running import progress_bar
    from mrdojo.workspace.folder import Workspace

    if not size and (machines is not None or assume):
        raise click.UsageError("--machines and --assume are for a forecast. Give its --size too.")
    cluster = Cluster() if machines is None else Cluster(machines)
    target = Target(bytes_in(size), cluster.changed(assume)) if size else None
    if output:
        from mrdojo.outputs.plots import format_of

        format_of(output)
    with progress_bar() as progress:
        if isinstance(job, str) and not names_a_job(job, args):
            workspace = Workspace.around(Path.cwd())
            [challenge] = workspace.course.find([job])
            if args:
                raise click.UsageError(
                    f"An ID takes no {args[0]}. For input or options of your own, name the job's "
                    "file: mrdojo cost JOB.py INPUT..."
                )
            if others and not unconfined and (reason := obstacle()):
                raise UserError(
                    f"the jobs of --job cannot be confined here: {reason}. They could read and "
                    "change your files. If you trust their authors, add --unconfined"
                )
            comparison = _for_a_challenge(
                workspace, challenge, others, alternatives, target, progress
            )
        elif others or alternatives:
            raise click.UsageError("--job and --alternatives go with a challenge's ID.")
        else:
            comparison = _for_any_job(job, args, target, output, progress)
    click.echo(words.as_json(comparison) if as_json else words.as_text(comparison))
    for note in comparison.notes if as_json else ():
        click.echo(f"note: {note}", err=True)
    if output and comparison.measured:
        from mrdojo.cost.pictures import picture_of
        from mrdojo.outputs.plots import save_figure

        save_figure(picture_of(comparison), output)
        click.echo(f"Saved {click.format_filename(output)}", err=True)
    raise SystemExit(any(entry.fault for entry in comparison.entries))


def _for_a_challenge(
    workspace: "Workspace",
    challenge: "Challenge",
    others: tuple[Path, ...],
    alternatives: bool,
    target: "Target | None",
    progress: Callable[[str, float], None],
) -> "Comparison":
    """The workspace's job, or else the others, beside the reference."""
    from mrdojo.checks.context import CheckContext
    from mrdojo.cost.comparison import YOURS, compare_jobs, shipped_jobs
    from mrdojo.errors import UserError
    from mrdojo.escaping import printable

    with tempfile.TemporaryDirectory(prefix="mrdojo-") as scratch:
        own = workspace.jobs_of(challenge)[0] if others else workspace.job_of(challenge)
        notes = []
        jobs = {YOURS: own} if own.exists() else {}
        if others:
            from mrdojo.classroom.submissions.group import read_group

            group = read_group(others, challenge, workspace.course, Path(scratch))
            jobs, notes = group.jobs, list(map(printable, group.left_out))
            if not jobs:
                raise UserError("\n".join([f"there is no job for {challenge.id}", *notes]))
        elif not (jobs or alternatives):
            raise UserError(
                f"{own}: no such job file. Work inside a workspace (`mrdojo init DIR`), or use "
                "--job FILE"
            )
        jobs |= shipped_jobs(challenge, alternatives, jobs.values())
        with closing(CheckContext(workspace.settings())) as context:
            comparison = compare_jobs(context, challenge, jobs, target, progress=progress)
    comparison.notes += notes
    return comparison


def _for_any_job(
    job: "str | Scripts",
    args: list[str],
    target: "Target | None",
    output: Path | None,
    progress: Callable[[str, float], None],
) -> "Comparison":
    from mrdojo.catalog.course import resolve_here, starter_for
    from mrdojo.cli.run import JobFailed
    from mrdojo.cost.comparison import measure_launch
    from mrdojo.cost.jobs import CannotMeasure
    from mrdojo.engine.runners.launch import Launch
    from mrdojo.escaping import printable

    script = Path(job) if isinstance(job, str) else job
    launch = Launch(script, args, resolve_here, output, progress, find_starter=starter_for)
    try:
        return measure_launch(launch, target)
    except CannotMeasure as failure:
        raise JobFailed(printable(str(failure))) from None
