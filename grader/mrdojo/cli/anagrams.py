"""`mrdojo anagrams`: index, search and serve."""

from pathlib import Path

import click

DEFAULT_INDEX = "anagrams.db"
PATH = click.Path(path_type=Path)

index_to_read = click.option(
    "--index", type=PATH, default=DEFAULT_INDEX, show_default=True, help="The index to search."
)


@click.group()
def anagrams() -> None:
    """Search the anagrams that your job found."""


@anagrams.command("index")
@click.argument("output", type=PATH)
@click.option(
    "-o", "--index", type=PATH, default=DEFAULT_INDEX, show_default=True, help="The file to write."
)
def build(output: Path, index: Path) -> None:
    """Build a search index from OUTPUT, a job's file or folder of anagram groups."""
    from mrdojo.anagrams import build_index

    totals = build_index(output, index)
    click.echo(f"Wrote {click.format_filename(index)}: {totals}.")


@anagrams.command()
@click.option("--left", default="", metavar="WORDS", help="Words that one phrase must have.")
@click.option("--right", default="", metavar="WORDS", help="Words that the other must have.")
@click.option("--exact", is_flag=True, help="Take each side as a whole phrase.")
@click.option("--page", default=1, show_default=True, help="Which 50 pairs to show.")
@click.option("--json", "json_wanted", is_flag=True, help="Print JSON.")
@index_to_read
def search(left: str, right: str, exact: bool, page: int, json_wanted: bool, index: Path) -> None:
    """Find pairs of anagrams. Either side may be left out.

    Pairs with no word in common come first, then those whose rarer phrase is seen most often.
    Double quotes around one side ask for that whole phrase: --left '"the classroom"'.
    """
    from mrdojo import anagrams as finder
    from mrdojo.anagrams.advice import ONLY_THE_INDEX
    from mrdojo.anagrams.terminal import as_json, as_text

    results = finder.search(index, finder.Query.parse(left, right, exact), page)
    click.echo(as_json(results) if json_wanted else as_text(results))
    if page == 1 and not results.pairs and not json_wanted:
        click.echo(ONLY_THE_INDEX, err=True)


@anagrams.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0: any."
)
@index_to_read
def serve(host: str, port: int, index: Path) -> None:
    """Search from a web page."""
    from mrdojo.anagrams import page

    page.serve(index, host, port, lambda url: click.echo(f"Open {url} (Ctrl+C stops it)"))
