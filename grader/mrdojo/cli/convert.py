"""`mrdojo convert`."""

from pathlib import Path

import click


@click.command()
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--encoding", metavar="NAME", help="How OLD was saved, such as cp1250.")
def convert(old: Path, new: Path, encoding: str | None) -> None:
    """Copy a text file as UTF-8, so that it can be a job's input.

    OLD may be UTF-16, as PowerShell writes it, or in an older encoding, as Excel does.
    If the encoding cannot be told for sure, you are asked to name it.
    """
    from mrdojo.errors import UserError
    from mrdojo.job.files import read_lines
    from mrdojo.saving import replacing

    if new.exists():
        raise UserError(f"{new}: already exists; choose another name")
    with replacing(new) as draft, open(draft, "w", encoding="utf-8", newline="\n") as copy:
        copy.writelines(f"{line}\n" for line in read_lines(old, encoding))
    click.echo(f"Wrote {new}. Look at a word with an accent, to be sure that it came out right.")
