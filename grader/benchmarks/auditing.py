"""What `mrdojo audit` makes of the galleries without their models, and how long it takes."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import corpora
from measuring import MRDOJO, Row, row, typical

from mrdojo.audit.auditor import Auditor
from mrdojo.audit.options import Options
from mrdojo.catalog.cases import Option
from mrdojo.catalog.challenges import find_all
from mrdojo.catalog.gallery import Exhibit, gallery
from mrdojo.engine.runners.launch import Launch
from mrdojo.errors import UserError
from mrdojo.outputs.demo import command_line

COUNTING = Path(__file__).with_name("plain_jobs") / "counting.py"
NOT_FLAGGED = ("no fault", "could not run", "no verdict")


def verdict(exhibit: Exhibit, **options: Option) -> str:
    """The cause that an audit names on the challenge's real data, or why it names none."""
    with tempfile.TemporaryDirectory() as folder:
        case = exhibit.challenge.model.real_data().with_options(**options)
        args = command_line(case, Path(folder))
        try:
            audit = Auditor(Launch(exhibit.path, args)).audit()
        except UserError:
            return "could not run"
    if audit.no_verdict:
        return "no verdict"
    return audit.fault.cause if audit.fault else "no fault"


def measure_galleries() -> Iterator[Row]:
    exhibits = [Exhibit(challenge, challenge.solution) for challenge in find_all()]
    exhibits += [exhibit for challenge in find_all() for exhibit in gallery(challenge)]
    mistakes = [exhibit for exhibit in exhibits if exhibit.level == "robust"]
    sound = [exhibit for exhibit in exhibits if not exhibit.level]
    found = found_with_options = flagged = 0
    for exhibit in mistakes + sound:
        seen = verdict(exhibit)
        is_flagged = seen not in NOT_FLAGGED
        if exhibit.level:
            found += is_flagged
            # A mistake in the use of a threshold needs an option that sets one.
            others = [] if is_flagged else exhibit.challenge.model.variants[1:]
            verdicts = (verdict(exhibit, **options) for options in others)
            found_with_options += any(each not in NOT_FLAGGED for each in verdicts)
        else:
            flagged += is_flagged
        if seen != (exhibit.diagnosis or "no fault"):
            yield row(f"{exhibit.challenge.id}: {exhibit.path.name}", seen)
    yield row(f"robust mistakes found, of {len(mistakes)}", found, "jobs")
    yield row("more, with the other options of their challenge", found_with_options, "jobs")
    yield row(f"references and alternatives flagged, of {len(sound)}", flagged, "jobs")


def measure_times() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = corpora.write_text(folder / "small", 1)
        plain = typical([sys.executable, COUNTING, text]).seconds
        audit = typical([*MRDOJO, "audit", COUNTING, text]).seconds
        yield row("a word count of 1 MB: audit / python job.py", f"{audit:.2f} / {plain:.2f}", "s")
        yield row("the audit, in plain runs", audit / plain, "times")
        text, report = corpora.write_text(folder / "large", 100), folder / "report"
        large = typical([*MRDOJO, "audit", COUNTING, text, "--json"], report, memory=True)
        sampled = json.loads(report.read_bytes())["audited_bytes"]
    yield row(f"a word count of 100 MB, with {Options.seconds} s allowed", large.seconds, "s")
    yield row("its sample", sampled / 1e6, "MB")
    yield row("its memory", round(large.peak_mb), "MB")
