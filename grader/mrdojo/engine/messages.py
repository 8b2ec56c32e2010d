"""What a runner and a worker say to each other: plain data, checked on arrival.

Encoded records are held as `str` with one character for each byte (Latin-1), because Python sorts,
joins and parses those faster than `bytes`.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from mrdojo.engine.dialects.interface import DialectName
from mrdojo.engine.schedule import Schedule
from mrdojo.job.rounds import Loop

Stage = Literal["start-up", "mapper", "combiner", "reducer"]
# Whether a worker may serve more than this request. runners/reuse.py decides it for each task.
Reuse = Literal[
    "never",
    "without imports",  # as below, and it drops every module that the task has imported
    "if clean",  # unless the task has left something behind, outside the job's own modules
    "always",
]
FailureKind = Literal[
    "exception",  # the job's code raised
    "syntax",
    "no-job",
    "never-a-task",  # the main block does not start a task when it is asked to
    "usage",  # the job's argument parser refused
    "input",  # the input is at fault, not the job
    "encoding",  # a yielded record does not fit the protocol
    "unsupported",
    "not-gradable",  # it may be right, but needs something that we do not supply
    "exit",
    "timeout",
    "printing",
    "memory",
    "limit",  # disk, output size or rounds
    "machine",  # not the job's fault at all
]
MAX_EVENTS = 50_000  # for one task
DRIVER = "the driver"  # of a program of stages: the one process that runs its own code


@dataclass
class Program:
    """A job's code and arguments, and what its tasks find in their working folder."""

    script: str
    args: list[str]
    files: dict[str, bytes] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    archives: dict[str, str] = field(default_factory=dict)  # folder name: the file to unpack
    import_paths: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    cwd: str = ""  # empty for a new folder
    # For Streaming scripts. Then `script` is only a name, and no such file is run.
    commands: dict[Stage, list[str]] = field(default_factory=dict)
    dialect: DialectName = "mrjob"
    # An MRJob reads `args` itself. A job in another dialect gets its options' values here.
    options: dict[str, Any] = field(default_factory=dict)
    file_options: list[str] = field(default_factory=list)  # those that are side files' paths
    # Whether a folder's scripts run inside the worker, where they are confined and can be timed.
    in_worker: bool = False
    # For a program that starts its own stages.
    is_audited: bool = False  # It must then leave the user's files as they are.
    has_own_paths: bool = False  # It reads `args` itself, and opens its own input and output.

    @property
    def has_side_files(self) -> bool:
        return not all(name.endswith(".py") for name in [*self.files, *self.links, *self.archives])


@dataclass(frozen=True)
class KeyRules:
    """Where Hadoop Streaming finds the key in a line, and how it partitions and sorts by it."""

    separator: str = "\t"
    key_fields: int = 1
    reducer_separator: str = "\t"
    output_separator: str = "\t"  # These two find the key in a combiner's or reducer's output.
    output_key_fields: int = 1
    file_separator: str = "\t"  # between the key and the value in the step's output files
    field_separator: str = "\t"
    partition_options: str = ""
    comparator_options: str = ""


@dataclass
class ProgramStage:
    """What more there is to know of a step that is a stage of a program, such as a PySpark job."""

    name: str  # such as "the stage that ends in reduceByKey on line 7"
    receiver: str = ""  # such as "the driver"
    causes: dict[str, str] = field(default_factory=dict)  # to name in place of a law's own
    after: list[int] = field(default_factory=list)  # the steps whose shuffles it reads
    few_tasks_cause: str = ""  # given if the job has fixed the stage's number of tasks

    @property
    def sends_to_the_driver(self) -> bool:
        return self.receiver == DRIVER


@dataclass
class Step:
    has_mapper: bool
    has_combiner: bool
    has_reducer: bool
    reads_whole_files: bool  # mapper_raw
    json_shuffle: bool  # standard JSON records, which are filed under their keys alone
    keys: KeyRules
    pinned_reducers: int | None
    jobconf: dict[str, str]
    returning: list[Stage]  # the stages whose function is not a generator
    methods: dict[str, str] = field(default_factory=dict)  # "mapper": "read_row" or "map.py"
    commands: dict[Stage, list[str]] = field(default_factory=dict)  # stages that are not Python
    filters: dict[Stage, str] = field(default_factory=dict)  # shell commands before a stage
    loop: Loop | None = None  # the loop that starts at this step
    sorts_values: bool = False
    reads_docnos: bool = False  # whether its mapper is a script that gets `docno TAB line`
    stage: ProgramStage | None = None

    @property
    def counts_as_a_step(self) -> bool:
        """A program's last stage does the work of an MRJob's last reducers, and so adds no step."""
        return not (self.stage and self.stage.after and not self.has_reducer)

    def cause_for(self, cause: str) -> str:
        """What to call a cause that a law of growth has found in this step."""
        return self.stage.causes.get(cause, cause) if self.stage else cause

    @property
    def has_other_programs(self) -> bool:
        """Whether it must start a process. A folder's scripts, which are in `methods`, need not."""
        return bool(self.filters or self.commands.keys() - self.methods.keys())

    def reducers(self, unless_pinned: int) -> int:
        return (self.pinned_reducers or unless_pinned) if self.has_reducer else 0


@dataclass
class Plan:
    """A job's description of itself. The three dicts map a name in the task's folder to a path."""

    script: str  # the file that a task runs; not the one that was named, if that is a driver
    steps: list[Step]
    wants_docnos: bool
    inputs: list[str]
    task_args: list[str]
    files: dict[str, str]
    archives: dict[str, str]
    py_files: dict[str, str]
    env: dict[str, str]
    has_main: bool = True
    driver_fault: str = ""  # why the job's output is not what its driver would give


@dataclass
class Piece:
    """Some bytes: held here, or in part of a file."""

    data: bytes = b""
    path: str = ""
    start: int = 0
    length: int = 0

    @property
    def size(self) -> int:
        return self.length if self.path else len(self.data)

    def read(self) -> bytes:
        if not self.path:
            return self.data
        with open(self.path, "rb") as stream:
            stream.seek(self.start)
            return stream.read(self.length)


@dataclass
class Split:
    """Whole lines of one input file."""

    piece: Piece
    name: str
    position: int = 0  # in its own file
    docno: int = 0  # of its first line


@dataclass
class Block:
    """Sorted keys with their values, on their way to one reducer."""

    piece: Piece
    partition: int
    first_key: str
    key_count: int


@dataclass(frozen=True)
class Probes:
    """Ways to watch a job, or to bend the rules to find out why it fails."""

    events: bool = False
    memory: bool = False  # the task then gives no output
    replays: int = 0  # the task reads its input this many times over, and gives no output
    count_reads_of: str = ""  # a file name
    values_as_lists: bool = False
    shared_state: bool = False  # one job object serves every task
    within_steps: bool = False  # but with that, each step has an object of its own
    own_counters: bool = False  # each step runs again, and can then read its own counters
    shared_modules: bool = False  # tasks share classes and globals, as under `python job.py`
    keeps_idle_output: bool = False  # of a reducer script that is left with no input
    tab_for: str = ""  # A line with no tab that goes to the shuffle gets one in place of this.
    bent_rule: str = ""  # one of the dialect's own
    keep_types: bool = False  # pickle between tasks, so that tuples and integer keys survive


@dataclass
class Task:
    """A map task has a split; a reduce task has blocks, in the order of the map tasks."""

    step_number: int
    step: Step
    number: int
    reducers: int
    schedule: Schedule
    split: Split | None = None
    blocks: list[Block] = field(default_factory=list)
    output_path: str = ""  # empty to send the output back in the reply
    block_bytes: int = 1 << 18
    probes: Probes = Probes()
    round: int = 0
    is_routine: bool = False  # a small step in a late round; see runners/task_sizes.py

    @property
    def bytes_in(self) -> int:
        return self.split.piece.size if self.split else sum(b.piece.size for b in self.blocks)


@dataclass
class WholeRun:
    """A run of a program that starts its own stages, all in one worker."""

    inputs: list[Split]  # one for each file
    schedule: Schedule
    probes: Probes
    task_seconds: float | None = None  # of processor time, for each task and for the driver
    most_rounds: int | None = None
    keeps_blocks: bool = True  # Otherwise a shuffle is only counted.
    metered: set[tuple[int, int]] = field(default_factory=set)  # by stage and task
    # For a program with its own paths. In place of these files it gets `inputs`, or nothing.
    sampled_files: set[str] = field(default_factory=set)
    most_read: int | None = None  # bytes of any other file that it reads line by line


@dataclass
class Request:
    """Run a task or a whole program or, with neither, make the plan."""

    program: Program
    task: Task | None = None
    print_limit: int | None = None
    reuse: Reuse = "if clean"
    whole: WholeRun | None = None


@dataclass
class Failure:
    kind: FailureKind
    message: str
    error_type: str = ""
    traceback: str = ""
    stage: Stage = "start-up"
    step_number: int = 0
    round: int = 0
    place: str = ""  # the file and byte of the input line
    record: str = ""  # the input line, or the reducer's key
    file: str = ""  # of the job's own code, and the line in it, where the job failed
    line: int | None = None
    line_with_no_tab: str = ""  # a reducer script's first line, if its mapper gave it no value
    where: str = ""  # in words, if the stage and the step do not say it
    unset_attribute: str = ""  # the x of a `self.x` that the job read, and did not have


@dataclass
class Event:
    """A record going into or out of one of the job's functions, as JSON text."""

    stage: Stage
    kind: Literal["start", "in", "out", "end"]
    key: str = ""
    value: str = ""


@dataclass
class Cost:
    """What a task used, measured from outside its process."""

    bytes_in: int = 0
    seconds: float = 0  # of processor time
    peak_memory: int = 0  # in bytes, with Python's own; only if the task had a process to itself


@dataclass
class Outcome:
    cost: Cost = field(default_factory=Cost)
    plan: Plan | None = None
    failure: Failure | None = None
    output: Piece = field(default_factory=Piece)
    blocks: list[Block] = field(default_factory=list)
    records_in: int = 0
    records_mapped: int = 0  # before combining
    bytes_mapped: int = 0  # likewise
    records_out: int = 0
    bytes_out: int = 0
    counters: dict[str, dict[str, int]] = field(default_factory=dict)
    stdout: str = ""
    stderr: str = ""
    warnings: list[str] = field(default_factory=list)  # what the user must know, but is no failure
    events: list[Event] = field(default_factory=list)
    has_more_events: bool = False  # than could be noted
    file_reads: int = 0
    memory_held: dict[str, int] = field(default_factory=dict)  # by method, as in Step.methods
    memory_kept: int = 0  # the most that was held from one record to the next
    unflushed: str = ""  # an attribute that a mapper without mapper_final filled
    progress: float | None = None  # set in the interim reports of a task that is still running
    reusable: bool = False
    has_children: bool = True  # whether processes that the job started may still be running
    # Of a whole program: its stages, and what its driver did before the first.
    stages: "list[StageReport]" = field(default_factory=list)
    start_up: "Outcome | None" = None
    # The input that it has opened by itself, and for each file whether it takes that whole.
    files_read: dict[str, bool] = field(default_factory=dict)


@dataclass
class StageReport:
    place: str  # It is the same for each stage that one line of the program starts.
    step: Step
    receivers: int  # how many partitions it sends to
    splits: list[Split] = field(default_factory=list)  # for each task, without their data
    tasks: list[Outcome] = field(default_factory=list)
    driver: Outcome = field(default_factory=Outcome)  # what that did until the next stage


@dataclass(frozen=True)
class Rules:
    """What a graded job may use."""

    memory_mb: int
    disk_mb: int
    output_mb: int
    allowed_imports: tuple[str, ...]
    confined: bool
    user_id: int | None = None  # If given, this user's rights to files take Landlock's place.


def shortened(text: str, length: int) -> str:
    """Text for a message, with dots at its end if some of it is left out."""
    return text if len(text) <= length else text[: length - 3] + "..."
