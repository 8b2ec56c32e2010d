"""The command line. Commands import what they need when they run, so that start-up stays quick."""

import atexit
import errno
import gc
import io
import signal
import sys
from importlib import import_module
from typing import Any

import click

from mrdojo import __version__
from mrdojo.errors import UserError
from mrdojo.escaping import printable

# The commands as --help lists them, and where each is defined.
GROUPS = {
    "For students": {
        "demo": "demo:demo",
        "init": "workspace:init",
        "list": "workspace:list_challenges",
        "watch": "watch:watch",
        "check": "checking:check",
        "hint": "workspace:hint",
        "trace": "trace:trace",
        "answer": "answer:answer",
        "cost": "cost:cost",
        "solution": "workspace:solution",
        "submit": "workspace:submit",
    },
    "For study groups": {
        "walkthrough": "walkthrough:walkthrough",
    },
    "For anyone with a job to run": {
        "run": "run:run",
        "audit": "audit:audit",
        "convert": "convert:convert",
        "plot": "outputs:plot",
        "lookup": "outputs:lookup",
        "anagrams": "anagrams:anagrams",
    },
    "For instructors": {
        "grade": "classroom:grade",
        "total": "classroom:total",
        "sample-class": "classroom:sample_class",
        "export": "classroom:export",
    },
    "For authors of challenges": {
        "new": "classroom:new",
        "selfcheck": "classroom:selfcheck",
    },
}
COMMANDS = {name: place for group in GROUPS.values() for name, place in group.items()}
# A closed terminal sends SIGHUP, which Windows does not have.
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"mrdojo.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    (name.ljust(width), command.get_short_help_str(limit=200))
                    for name in names
                    if (command := self.get_command(ctx, name))
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            message = str(error)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly when the reader has gone, as after `| head`.
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        click.echo(f"error: {printable(message)}", err=True)
        ctx.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mrdojo")
def main() -> None:
    """Graded MapReduce challenges. New here? Try `mrdojo demo`, then `mrdojo init dojo`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(gc.freeze)  # Otherwise Python searches for garbage just before it ends.
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(number, _end)


def _end(received: int, _: object) -> None:
    """End by an exception, which removes temporary folders and half-written files."""
    for number in _ENDING_SIGNALS:  # A second signal would cut that short.
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + received)
