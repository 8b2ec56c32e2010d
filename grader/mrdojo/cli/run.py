"""`mrdojo run`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mrdojo.cli.jobs import job_arguments

if TYPE_CHECKING:
    from mrdojo.engine.runners.scripts import Scripts


class JobFailed(click.ClickException):
    def show(self, file: object = None) -> None:
        click.echo(f"error: {self.message}", err=True)


@click.command(context_settings={"ignore_unknown_options": True})
@job_arguments()
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file.")
@click.option("--engine", type=click.Choice(["local", "spark"]), help="Default: local.")
@click.option("--spark-master", metavar="URL", help="A Spark cluster. Default: this machine.")
@click.option("-q", "--quiet", is_flag=True, help="Show no counters.")
def run(
    job: "str | Scripts",
    args: list[str],
    output: Path | None,
    engine: str | None,
    spark_master: str | None,
    quiet: bool,
) -> None:
    """Run any MRJob, or Streaming scripts, on all cores, or on Spark.

    An INPUT is a file (.gz and .bz2 too), a folder, - for standard input, or a data set:
    inaugural, ngrams, stopwords or phrases.
    """
    import sys
    from contextlib import ExitStack
    from functools import partial

    from mrdojo.catalog import datasets
    from mrdojo.engine.jobs.sources import refuse_to_replace_part_of
    from mrdojo.engine.results import explain
    from mrdojo.engine.runners.launch import Launch, run_here
    from mrdojo.escaping import printable
    from mrdojo.report.running import progress_bar, run_summary
    from mrdojo.saving import replacing

    if spark_master and engine == "local":
        raise click.UsageError("--spark-master needs --engine spark")
    execute = run_here
    if spark_master or engine == "spark":
        from mrdojo.engine.runners.spark.starting import run_on_spark

        execute = partial(run_on_spark, master=spark_master)
    launch = Launch(Path(job) if isinstance(job, str) else job, args, datasets.resolve, output)
    with ExitStack() as stack:
        stream = sys.stdout.buffer
        if output:
            for script in launch.python_files:
                refuse_to_replace_part_of(script, output)
            stream = stack.enter_context(open(stack.enter_context(replacing(output)), "wb"))
        with progress_bar() as launch.progress:
            result = execute(launch, stream)
        stream.flush()
        if (result.failure or not quiet) and (summary := run_summary(result)):
            click.echo(summary, err=True)
        if failure := result.failure:
            cause = printable(explain(failure))
            if failure.kind != "input":
                cause = f"{job} failed\n{cause}" if "\n" in cause else f"{job}: {cause}"
            raise JobFailed(cause)
