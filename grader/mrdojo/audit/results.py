"""What an audit found: the record behind its text, its JSON and its pytest failure."""

from dataclasses import dataclass, field

from mrdojo.engine.schedule import Schedule

DEFAULT_SECONDS = 60  # the most that an audit takes


@dataclass
class Fault:
    cause: str  # its name, such as "value-order"
    title: str
    hint: str
    mend: str
    evidence: str
    input: dict[str, str]  # the lines that show it, by file
    schedule: Schedule  # under which the answer is not the laptop's
    laptop_records: list[str]
    cluster_records: list[str]
    error: str = ""  # if the job crashed under that schedule


@dataclass
class Advice:
    cause: str
    title: str
    figures: str
    mend: str


@dataclass
class Tried:
    lines: int
    schedule: str


@dataclass
class Audit:
    job: str
    input_bytes: int = 0
    audited_bytes: int = 0  # fewer, if the input was sampled
    seconds: float = 0
    fault: Fault | None = None
    is_random: bool = False
    is_cut_short: bool = False  # by the time limit
    tried: list[Tried] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
