"""The slips that an author can make in model.py. Each is a UserError with its file and line."""

import json
from collections.abc import Mapping
from itertools import islice
from random import Random
from typing import Any

from mrdojo.catalog.cases import Case, lines_of, text_of
from mrdojo.catalog.challenges import Challenge
from mrdojo.catalog.inputs import InputKind
from mrdojo.errors import UserError, described, located
from mrdojo.judge import evidence
from mrdojo.judge.compare import Answer
from mrdojo.judge.judge import InvalidCase, Judge

SIZES = (1, 2, 6, 20, 60)
SEEDS = 4
# An input of this many lines is cut down this many times.
LINES_TO_CUT, CUTS = 12, 12
SHOWN_CHARACTERS = 80


def right_answer(challenge: Challenge, case: Case, source: str) -> Answer:
    """The model's answer, once it is known to be one that a job could write."""
    solve, rules = challenge.model.module.solve, challenge.manifest.output
    try:
        records = challenge.model.solve(case)
    except Exception as error:  # The author's own code may raise anything.
        raise UserError(f"{located(error, solve)} (on {source})") from None
    for record in records.items() if isinstance(records, Mapping) else records:
        if fault := _fault_in_line(record) if rules.format == "text" else _fault_in_pair(record):
            shown = repr(record)[:SHOWN_CHARACTERS]
            raise UserError(f"{described(solve)} gives {shown}, {fault}")
    return Answer(records, rules)


def _fault_in_pair(record: Any) -> str:
    if not (isinstance(record, tuple | list) and len(record) == 2):
        return (
            "which is not a (key, value) pair. For plain lines, put "
            '`format = "text"` under `[output]` in challenge.toml'
        )
    try:
        json.dumps(record)
    except (TypeError, ValueError) as error:
        return f"which JSON cannot hold ({error}). Use strings, numbers, lists and dicts"
    return ""


def _fault_in_line(record: Any) -> str:
    fields = record if isinstance(record, tuple | list) else [record]
    is_plain = all(isinstance(field, str | int | float) for field in fields)
    if not (is_plain and isinstance(record, str | tuple | list)):
        return "which is not a line of text. Give each line as a string"
    has_line_end = any(end in str(field).rstrip() for field in fields for end in "\r\n")
    return "which is more than one line" if has_line_end else ""


def try_the_generator(challenge: Challenge) -> None:
    model, generate = challenge.model, described(challenge.model.module.generate)
    made, has_an_answer = set(), False
    for lines in SIZES:
        for seed in range(SEEDS):
            case = model.generate(Random(seed), lines)
            if case != model.generate(Random(seed), lines):
                raise UserError(
                    f"{generate} gives two different inputs for one seed, so marks would depend "
                    "on luck. Take all chance from its argument `rng`, and none from `random`"
                )
            options = model.variants[seed % len(model.variants)]
            source = f"an input from generate(rng, {lines})"
            answer = right_answer(challenge, case.with_options(**options), source)
            has_an_answer = has_an_answer or bool(answer.records)
            made.add(case.identity)
    if len(made) <= len(SIZES):
        raise UserError(
            f"{generate} gives the same input for every seed, so a job could remember the "
            "answers. Make its choices with its argument `rng`"
        )
    if not has_an_answer:
        raise UserError(f"{generate} makes only inputs whose answer is empty")


def try_cutting_down(challenge: Challenge, solution: Judge) -> None:
    """A counterexample is cut from a larger input. It is fair only if the solution passes it."""
    model = challenge.model
    advice = (
        "If lines refer to one another, write repair(lines) in model.py. Let solve() raise an "
        "error on any other input that is not valid"
    )
    valid = 0
    for seed in range(CUTS):
        rng = Random(seed)
        case = _cut_down(model.generate(rng, LINES_TO_CUT), challenge.input_kind, rng)
        try:
            judged = solution.run(case)
        except InvalidCase:
            continue
        if not judged.passed:
            table = evidence.as_table(evidence.all_rows(judged, {}))
            raise UserError(
                f"{described(model.module.solve)} and the solution disagree on an input that was "
                f"cut down, as a counterexample is. {advice}.\n\n{table}"
            )
        valid += 1
    if valid < CUTS / 4:
        raise UserError(
            f"{described(model.module.solve)} refuses most inputs that were cut down, so "
            f"counterexamples would stay long. {advice}"
        )


def _cut_down(case: Case, kind: InputKind, rng: Random) -> Case:
    """With about half of its lines, one of them made simpler."""
    files = {}
    for name, text in case.files.items():
        lines = lines_of(text)
        kept = [line for line in lines[kind.lines_at_top :] if rng.random() < 0.5]
        if kept and kept[0]:
            kept[0] = rng.choice([kept[0], *islice(kind.simpler_lines(kept[0]), 5)])
        files[name] = text_of(lines[: kind.lines_at_top] + kept)
    return kind.repaired(Case(files, case.options, case.side_files))
