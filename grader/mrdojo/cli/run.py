"""`mrdojo run`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from mrdojo.cli.jobs import job_arguments

if TYPE_CHECKING:
    from mrdojo.engine.runners.launch import Launch
    from mrdojo.engine.runners.scripts import Scripts


class JobFailed(click.ClickException):
    def show(self, file: object = None) -> None:
        click.echo(f"error: {self.message}", err=True)


@click.command(context_settings={"ignore_unknown_options": True})
@job_arguments()
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file.")
@click.option("--engine", type=click.Choice(["local", "spark"]), help="Default: local.")
@click.option("--spark-master", metavar="URL", help="A Spark cluster. Default: this machine.")
@click.option("--in-process", is_flag=True, help="Run each task here, for an editor's debugger.")
@click.option("-q", "--quiet", is_flag=True, help="Show no counters.")
def run(
    job: "str | Scripts",
    args: list[str],
    output: Path | None,
    engine: str | None,
    spark_master: str | None,
    in_process: bool,
    quiet: bool,
) -> None:
    """Run any MRJob, or Streaming scripts, on all cores, or on Spark.

    An INPUT is a file (.gz and .bz2 too), a folder, - for standard input, or a data set:
    inaugural, ngrams, stopwords, phrases or one of your course's.
    """
    from mrdojo.engine.sandbox.processes import head_start

    started = None
    if not (in_process or spark_master or engine == "spark"):
        started = click.get_current_context().with_resource(head_start())

    from mrdojo.catalog.course import resolve_here, starter_for
    from mrdojo.engine.runners.debugger import has_breakpoint
    from mrdojo.engine.runners.launch import Launch, run_here
    from mrdojo.escaping import printable
    from mrdojo.report.running import progress_bar, run_summary

    if spark_master and engine == "local":
        raise click.UsageError("--spark-master needs --engine spark")
    launch = Launch(Path(job) if isinstance(job, str) else job, args, resolve_here, output)
    launch.find_starter, launch.started = starter_for, started
    execute = run_here
    if spark_master or engine == "spark":
        from mrdojo.engine.runners.spark.start import run_on_spark

        if in_process:
            raise click.UsageError("--in-process cannot be used on Spark")
        execute = partial(run_on_spark, master=spark_master)
    else:
        launch.in_process = in_process or (isinstance(job, str) and has_breakpoint(Path(job)))
    with _destination(launch) as stream, ExitStack() as stack:
        if not launch.in_process:  # A moving bar would overwrite the debugger's prompt.
            launch.progress = stack.enter_context(progress_bar())
        result = execute(launch, stream)
        stack.close()
        for warning in result.warnings():
            click.echo(f"warning: {printable(warning)}", err=True)
        if result.failure:
            from mrdojo.judge.causes import crash_with_its_cause

            if summary := run_summary(result):
                click.echo(summary, err=True)
            raise JobFailed(printable(crash_with_its_cause(launch, result)))
    if not quiet and (summary := run_summary(result)):
        click.echo(summary, err=True)


@contextmanager
def _destination(launch: "Launch") -> Iterator[BinaryIO]:
    """Where the records go. A file or a pipe gets the protocol's bytes, and a terminal text."""
    import tempfile

    from mrdojo.engine.jobs.sources import refuse_to_replace_part_of
    from mrdojo.report.running import for_a_terminal
    from mrdojo.saving import replacing

    if launch.output_path:
        for script in launch.python_files:
            refuse_to_replace_part_of(script, launch.output_path)
        with replacing(launch.output_path) as draft, open(draft, "wb") as file:
            yield file
    elif sys.stdout.isatty():
        with tempfile.TemporaryFile() as records:
            yield records
            records.seek(0)
            for line in records:
                click.echo(for_a_terminal(line))
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
