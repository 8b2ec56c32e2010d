"""What each phase of a step is called, and a sentence that is true of this job's."""

from mrdojo.engine.messages import KeyRules
from mrdojo.engine.results import StepRun
from mrdojo.trace.board import Kind

TITLES: dict[Kind, str] = {
    "splits": "Splits",
    "map": "Map",
    "combine": "Combine",
    "partition": "Partition",
    "group": "Sort and group",
    "reduce": "Reduce",
    "output": "Output",
}
OUTPUT = "These are the lines that the job writes."


def splits(run: StepRun, before: StepRun | None, has_docnos: bool) -> str:
    if before:
        return f"The input is the output of {before.title.lower()}. Each split gets a map task."
    if any(split.position for split in run.splits):
        caption = "The input is cut between lines. Each map task sees only its own split."
    else:
        caption = "Each file is one split, and gets a map task of its own."
    if has_docnos:
        caption += " A line's docno is the number of bytes before it."
        if run.splits and (earlier := run.splits[0].docno):
            caption += f" This run counts as if {earlier:,} bytes of other input came first."
    return caption


def mapper(run: StepRun) -> str:
    step = run.step
    if not step.has_mapper:
        return "This step has no mapper, so records pass unchanged."
    if "mapper" in step.commands:
        return f"The mapper reads its split, and prints lines. {_key_of_a_line(step.keys)}"
    if "mapper" in step.filters:
        return "The split passes through the job's filter. The mapper gets each line that is left."
    if step.reads_whole_files:
        return "The mapper is called once for each file, and yields keys with values."
    given = "record" if run.number else "line"
    return f"The mapper is called once for each {given}, and yields keys with values."


def _key_of_a_line(rules: KeyRules) -> str:
    separator = "tab" if rules.separator == "\t" else f"'{rules.separator}'"
    if rules.key_fields == 1:
        return f"A key ends at the first {separator}."
    return f"A key is the first {rules.key_fields} fields, with a {separator} between them."


def combine(run: StepRun) -> str:
    if run.given[0].schedule.combiner == "skipped":
        return "A cluster may skip the combiner, and this schedule does."
    return "The combiner works on one map task's output, before that leaves the task."


def partition(run: StepRun, combiner_changes_keys: bool) -> str:
    rules, reducers = run.step.keys, run.given[0].reducers
    if reducers == 1:
        why = "The job asks for" if run.step.pinned_reducers else "There is only"
        return f"The shuffle. {why} one reducer, so every record goes to it."
    picking = f"is hashed to a number, whose remainder by {reducers} picks the reducer"
    if combiner_changes_keys:
        return (
            "The shuffle. Each record's reducer was picked before the combiner changed its key. "
            "So equal keys may not meet."
        )
    if rules.partition_options:
        return (
            f"The shuffle. The job's partitioner ({rules.partition_options}) takes only a part of "
            f"each record. That part {picking}."
        )
    if rules.key_fields > 1:
        return f"The shuffle. The text of a record's first {rules.key_fields} fields {picking}."
    return f"The shuffle. Each key {picking}. So equal keys meet, whichever task sent them."


def group(run: StepRun, was_combined: bool, combiner_changes_keys: bool) -> str:
    rules, order = run.step.keys, run.given[0].schedule.order
    if combiner_changes_keys:
        return (
            "The combiner changed a key, and its output is not sorted again. So keys may be out of "
            "order, and one key may make several groups."
        )
    if was_combined and rules.output_key_fields < rules.key_fields:
        return (
            f"The job asks for a sort by {rules.key_fields} fields. But Hadoop merges a combiner's "
            f"output by only {rules.output_key_fields}, so these values are in no promised order."
        )
    if rules.comparator_options:
        how = f"with the job's comparator ({rules.comparator_options})"
    elif rules.key_fields > 1:
        how = f"by the encoded text of their first {rules.key_fields} fields"
    else:
        how = "by the encoded text of their keys"
    caption = f"Each reducer's records are sorted {how}. Neighbours with one key make a group."
    if order != "input":
        caption += f" In this schedule, records that tie in the sort arrive {order}."
    return caption


def reducer(run: StepRun) -> str:
    if "reducer" in run.step.commands:
        return (
            "The reducer reads those records as lines, and must see for itself where keys change."
        )
    if "reducer" in run.step.filters:
        return (
            "The records pass through the job's filter. The reducer gets the groups that are left."
        )
    return "The reducer is called once for each group, with its key and all of its values."
