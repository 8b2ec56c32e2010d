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
COMBINE = "The combiner works on one map task's output, before that crosses the network."
OUTPUT = "These are the lines that the job writes."


def splits(before: StepRun | None, has_docnos: bool) -> str:
    if before:
        return (
            f"The input is the output of {before.title.lower()}. "
            "It is cut anew, and each split gets a map task."
        )
    caption = "The input is cut between lines. Each map task sees only its own split."
    if has_docnos:
        caption += " A line's docno is the number of bytes before it."
    return caption


def mapping(run: StepRun) -> str:
    step = run.step
    if not step.has_mapper:
        return "This step has no mapper, so records pass unchanged."
    if "mapper" in step.commands:
        return f"The mapper reads its split, and prints lines. {_key_of_a_line(step.keys)}"
    if step.reads_whole_files:
        return "The mapper is called once for each file, and yields keys with values."
    given = "record" if run.number else "line"
    return f"The mapper is called once for each {given}, and yields keys with values."


def _key_of_a_line(rules: KeyRules) -> str:
    separator = "tab" if rules.separator == "\t" else f"'{rules.separator}'"
    if rules.key_fields == 1:
        return f"A key ends at the first {separator}."
    return f"A key is the first {rules.key_fields} fields, with a {separator} between them."


def partition(run: StepRun, reducers: int) -> str:
    if reducers == 1:
        why = "The job asks for" if run.step.pinned_reducers else "There is only"
        return f"The shuffle. {why} one reducer, so every record goes to it."
    picking = f"is hashed to a number, whose remainder by {reducers} picks the reducer"
    if options := run.step.keys.partition_options:
        return (
            f"The shuffle. The job's partitioner ({options}) takes only a part of each record. "
            f"That part {picking}."
        )
    return f"The shuffle. Each key {picking}. So equal keys meet, whichever task sent them."


def group(run: StepRun) -> str:
    rules = run.step.keys
    if rules.comparator_options:
        order = f"with the job's comparator ({rules.comparator_options})"
    elif rules.key_fields > 1:
        order = f"as text, by their first {rules.key_fields} fields and so by value too"
    else:
        return "Each reducer sorts its keys as text, and gathers the values of each."
    return f"Each reducer sorts its records {order}. Neighbours with one key make a group."


def reducing(run: StepRun) -> str:
    if "reducer" in run.step.commands:
        return (
            "The reducer reads those records as lines, and must see for itself where keys change."
        )
    return "The reducer is called once for each group, with its key and all of its values."
