"""A failed check, laid out for a page that may be as narrow as a phone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mrdojo.catalog.challenges import Challenge
from mrdojo.checks.results import ChallengeResult, CheckResult
from mrdojo.classroom.code import Listing, excerpt
from mrdojo.job import read_lines
from mrdojo.judge.causes import describe_cause


@dataclass
class Row:
    """A part of the evidence, such as the input. Its label may be empty."""

    label: str
    lines: list[str]


@dataclass
class Failure:
    check: CheckResult
    evidence: list[Row]
    remedy: str
    budget: list[str]  # for a `scalable` check, the rules of the task that it holds a job to
    code: Listing | None  # around the failing line


def distinct_failures(result: ChallengeResult | None) -> dict[str, CheckResult]:
    """The first check that failed for each cause, under its heading."""
    failures: dict[str, CheckResult] = {}
    for check in result.root_failures if result else []:
        failures.setdefault(check.heading, check)
    return failures


def remedy_for(check: CheckResult, challenge: Challenge) -> str:
    cause = describe_cause(check.diagnosis, challenge.manifest.diagnoses)
    return cause.mend if cause else ""


def failure_of(check: CheckResult, challenge: Challenge, code: Mapping[str, str]) -> Failure:
    rows = check.evidence or [("", check.message)]
    return Failure(
        check=check,
        evidence=[Row(label, text.splitlines()) for label, text in rows],
        remedy=remedy_for(check, challenge),
        budget=_rules_of_growth(challenge.readme) if check.level == "scalable" else [],
        code=excerpt(code, (check.file, check.line or 0)),
    )


@cache
def _rules_of_growth(task: Path) -> list[str]:
    """Each item of the list in which a task says how to be scalable."""
    sections = re.split(r"\n## (?:To be scalable|Budget)\n", "\n".join(read_lines(task)))
    section = sections[1].partition("\n#")[0] if len(sections) > 1 else ""
    return [" ".join(item.split()) for item in section.split("\n- ")[1:]]
