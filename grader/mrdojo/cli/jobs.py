"""The arguments that name a job, for every command that takes one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

PASSES = ("once", "skipped", "twice", "partial", "nested")

Command = Callable[..., None]


def job_arguments(first: str = "JOB.py", with_passes: bool = False) -> Callable[[Command], Command]:
    """Give a command `job` and `args`. The job is its first argument, or else `Scripts`.

    The command needs `ignore_unknown_options`, so that the job's own options reach it. With
    `with_passes` it also gets `combiner`: a value of --combiner that says when the combiner runs.
    """
    combiner_help = "The combiner's command."
    if with_passes:
        combiner_help += f" Or when the combiner runs: {', '.join(PASSES)}."

    def decorate(command: Command) -> Command:
        @click.argument(
            "words", nargs=-1, type=click.UNPROCESSED, metavar=f"{first} INPUT... [JOB OPTIONS]"
        )
        @click.option("--mapper", metavar="CMD", help="A Streaming script, in place of JOB.py.")
        @click.option("--combiner", "combiners", metavar="CMD", multiple=True, help=combiner_help)
        @click.option("--reducer", metavar="CMD", help="The reducer's command, or NONE.")
        @click.option("-D", "settings", metavar="NAME=VALUE", multiple=True, help="A jobconf.")
        @wraps(command)
        def with_job(
            words: tuple[str, ...],
            mapper: str | None,
            combiners: tuple[str, ...],
            reducer: str | None,
            settings: tuple[str, ...],
            **others: Any,
        ) -> None:
            combiner = None
            for value in combiners:
                if with_passes and value in PASSES:
                    others["combiner"] = value
                else:
                    combiner = value
            jobconf = [f"--jobconf={setting}" for setting in settings]
            if mapper is not None and reducer is not None:
                from mrdojo.engine.runners.scripts import Scripts

                command(job=Scripts(mapper, combiner, reducer), args=[*words, *jobconf], **others)
            elif mapper is not None or reducer is not None:
                raise click.UsageError("Scripts need both --mapper and --reducer (`cat` or NONE).")
            elif combiner is not None:
                choices = f", or is one of {', '.join(PASSES)}" if with_passes else ""
                raise click.UsageError(f"--combiner goes with --mapper and --reducer{choices}.")
            elif not words:
                raise click.UsageError(f"Give {first}, or --mapper and --reducer.")
            else:
                command(job=words[0], args=[*words[1:], *jobconf], **others)

        return with_job

    return decorate
