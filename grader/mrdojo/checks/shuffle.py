"""Measures a run's shuffle from the data itself, as it crossed from the mappers to the reducers."""

from collections import Counter, defaultdict

from mrdojo.checks.findings import CheckFailed, Finding
from mrdojo.engine.results import Run
from mrdojo.engine.shuffle import blocks, keyfields

# Below this, a step's shuffle is too small for skew to matter.
LARGE_BYTES = 4000
HEAVY_RECORD_BYTES = 400


class Shuffle:
    def __init__(self, run: Run) -> None:
        self.bytes_by_key: list[Counter[str]] = []
        self.records = 0
        self._texts: dict[tuple[int, int], list[str]] = defaultdict(list)
        for number, step_run in enumerate(run.steps):
            step, sizes = step_run.step, Counter[str]()
            deciding_part = keyfields.partition_text(step.keys) or str
            for block in (block for task in step_run.maps for block in task.blocks):
                try:
                    batch = blocks.from_block(block)
                except ValueError:
                    raise CheckFailed(Finding("The job interfered with its shuffle.")) from None
                for key, payload in zip(batch.keys, batch.payloads, strict=True):
                    self.records += payload.count("\n") + 1
                    size = blocks.group_size(step, key, payload)
                    # The floor keeps a worker from hiding data where an honest one puts none.
                    sizes[deciding_part(key)] += max(size, (len(key) + len(payload)) // 2)
                self._texts[number, block.partition] += batch.keys + batch.payloads
            self.bytes_by_key.append(sizes)

    @property
    def bytes(self) -> int:
        return sum(sizes.total() for sizes in self.bytes_by_key)

    @property
    def has_heavy_records(self) -> bool:
        return self.bytes > HEAVY_RECORD_BYTES * self.records

    @property
    def largest_key_percent(self) -> float:
        large = [sizes for sizes in self.bytes_by_key if sizes.total() > LARGE_BYTES]
        return max((100 * max(sizes.values()) / sizes.total() for sizes in large), default=0)

    def reducer_inputs(self) -> list[str]:
        """The encoded keys and values that each reducer of each step was sent."""
        return ["\n".join(texts) for texts in self._texts.values()]
