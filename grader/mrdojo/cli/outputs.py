"""Commands that show a job's output."""

import click

text_option = click.option(
    "--text",
    multiple=True,
    metavar="INPUT",
    help="The text that the job read; repeat it for several, in order.  [default: inaugural]",
)


@click.command()
@click.argument("challenge_id", metavar="ID")
@click.argument("output")
@click.option("-o", "--out", metavar="FILE", help="A .png, .svg or .pdf file.  [default: ID.png]")
@click.option(
    "--top",
    type=click.IntRange(1, 100),
    default=20,
    show_default=True,
    metavar="N",
    help="How many terms to show.",
)
@click.option("--shares", is_flag=True, help="Show counts as shares of their total.")
@text_option
def plot(
    challenge_id: str, output: str, out: str | None, top: int, shares: bool, text: tuple[str, ...]
) -> None:
    """Draw a challenge's output.

    OUTPUT is a file that `mrdojo run` wrote, or a folder of part files.
    """
    from pathlib import Path

    from mrdojo.escaping import printable
    from mrdojo.outputs.charts import View
    from mrdojo.outputs.plots import save_plot
    from mrdojo.outputs.records import records_of
    from mrdojo.workspace.folder import Workspace

    [challenge] = Workspace.around(Path.cwd()).course.find([challenge_id])
    path = Path(out or f"{challenge.id}.png")
    save_plot(challenge, records_of(challenge, Path(output)), path, View(top, shares, text))
    click.echo(f"Saved {printable(str(path))}")


@click.command()
@click.argument("output")
@click.argument("terms", metavar="TERM...", nargs=-1, required=True)
@text_option
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    metavar="N",
    help="How many lines to show for each term.",
)
def lookup(output: str, terms: tuple[str, ...], text: tuple[str, ...], limit: int) -> None:
    """Look up terms or a phrase in a job's output.

    Several TERMs are one phrase if OUTPUT has that phrase. Each docno comes with its line, and
    with its speech if the text is the inaugural corpus. Exits with 1 if a term is not found.
    """
    from pathlib import Path

    from rich.console import Console

    from mrdojo.outputs.answers import render
    from mrdojo.outputs.lookup import look_up
    from mrdojo.workspace.folder import Workspace

    challenges = Workspace.around(Path.cwd()).course.available
    answers = look_up(Path(output), terms, challenges, text)
    console = Console(soft_wrap=True)
    for answer in answers:
        console.print(render(answer, limit))
    if not all(answer.found for answer in answers):
        raise SystemExit(1)
