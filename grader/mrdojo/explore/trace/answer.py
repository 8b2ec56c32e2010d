"""The last phase of a challenge's trace: the expected records beside the job's."""

from mrdojo.checks.explain.evidence import legible
from mrdojo.checks.judge import JudgedRun
from mrdojo.explore.trace.board import Box, Key, Lineage, Phase, Row

ABSENT = "(no record)"


def answer_phase(attempt: JudgedRun, last: Phase, lineage: Lineage) -> Phase:
    found = attempt.comparison
    labels = attempt.answer.labels
    shown = str if attempt.answer.rules.format == "text" else legible
    box = Box("", when_empty="no records, and none expected")
    box.columns = labels.expected, labels.actual
    if found.malformed is not None:
        box.error = f"This is not a JSON key, a tab and a JSON value:\n{found.malformed}"
    else:
        wrong = {(shown(key), shown(value)): ABSENT for key, value in found.missing}
        for key, expected, actual in found.different:
            wrong[shown(key), shown(expected)] = shown(actual)
        right = [(shown(key), shown(value)) for key, value in attempt.answer.pairs]
        for key, value in right if attempt.answer.rules.in_order else sorted(right):
            row = Row(key, value, expected=value)
            if (key, value) in wrong:
                row = Row(key, wrong[key, value], expected=value, mark="wrong")
            box.rows.append(row)
        for records, instead in (found.extra, ABSENT), (found.repeated, "(this key only once)"):
            for key, value in records:
                box.rows.append(Row(shown(key), shown(value), expected=instead, mark="wrong"))
    for row in box.rows:
        sources = [source for source in last.rows if source.key == row.key]
        row.own_key = sources[0].own_key if sources else None
        # A record that never came out may still have been a key on the way.
        for node in [source.node for source in sources] or [Key(last.step, row.key)]:
            lineage.link(node, row.node)
    box.rows.sort(key=lambda row: not row.mark)
    caption = "The output is right." if attempt.passed else "The output is not what was expected."
    if found.misplaced is not None:
        caption = "The records are right, but they must come in the order that is shown here."
    return Phase(last.step, "answer", "Answer", caption, [box])
