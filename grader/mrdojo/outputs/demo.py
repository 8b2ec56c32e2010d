"""The reference solutions at work on the real data."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mrdojo.catalog.cases import Case
from mrdojo.catalog.challenges import Challenge
from mrdojo.engine.results import explain
from mrdojo.engine.runners.launch import Launch, run_here
from mrdojo.errors import UserError
from mrdojo.outputs.plots import save_plot
from mrdojo.outputs.records import read_records
from mrdojo.saving import create_missing, replacing


@dataclass
class Showing:
    answers: dict[str, str]
    output: Path
    plot: Path


def command_line(case: Case, folder: Path) -> list[str]:
    """Write a case's files into a folder, and return the arguments that run a job on them."""
    inputs = case.inputs()
    create_missing(folder, inputs.files | inputs.side_files)
    options = [str(folder / arg) if arg in inputs.side_files else arg for arg in inputs.args]
    return [*(os.fspath(folder / name) for name in inputs.files), *options]


def show(challenge: Challenge, folder: Path) -> Showing:
    """Run the solution, then answer the questions and draw the plot from what it wrote."""
    model = challenge.model
    output, plot = folder / f"{challenge.id}.txt", folder / f"{challenge.id}.png"
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as inputs,
        replacing(output) as draft,
        draft.open("wb") as stream,
    ):
        args = command_line(model.real_data(), Path(inputs))
        if failure := run_here(Launch(challenge.solution, args), stream).failure:
            raise UserError(f"{challenge.solution}: {explain(failure)}")
    records = dict(read_records(output))
    save_plot(challenge, records, plot)
    return Showing(model.answers(records), output, plot)
