"""mrjob's two runners for one machine, made to keep the promises that a job may rely on."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

from mrjob.compat import jobconf_from_dict
from mrjob.inline import InlineMRJobRunner
from mrjob.local import LocalMRJobRunner
from mrjob.sim import SimMRJobRunner, log

from mrdojo.job import spans
from mrdojo.job.errors import InputError
from mrdojo.job.rounds import Loop, turns

COMPARATOR = "mapreduce.job.output.key.comparator.class"
FIELD_SEPARATOR = "mapreduce.map.output.key.field.separator"


class _AsOnHadoop(SimMRJobRunner):
    def _setting(self, step_num: int, name: str, default: str = "") -> str:
        return str(jobconf_from_dict(self._jobconf_for_step(step_num), name, default))

    def _pinned_reducers(self, step_num: int) -> int:
        """The step's number of reducers, or -1 if it leaves that open."""
        return int(self._setting(step_num, "mapreduce.job.reduces", "-1"))

    def _run_streaming_step(self, step: dict[str, Any], step_num: int) -> None:
        if self._pinned_reducers(step_num) == 0:
            step.pop("combiner", None)
            step.pop("reducer", None)
        super()._run_streaming_step(step, step_num)

    def _sort_reducer_input(self, step_num: int, num_map_tasks: int) -> None:
        """mrjob sorts keys as text. If the step has a comparator, sort them again by that."""
        super()._sort_reducer_input(step_num, num_map_tasks)
        options = self._setting(step_num, "mapreduce.partition.keycomparator.options")
        if not options or "KeyFieldBased" not in self._setting(step_num, COMPARATOR):
            return
        try:
            chosen = spans.parse(options)
        except ValueError as error:
            raise InputError(f"step {step_num + 1}: {error} cannot be read") from None
        separator = self._setting(step_num, FIELD_SEPARATOR, "\t").encode().decode("latin-1")
        key_fields = int(self._setting(step_num, "stream.num.map.output.key.fields", "1"))

        def rank(line: bytes) -> list[Any]:
            key = b"\t".join(line.rstrip(b"\r\n").split(b"\t")[:key_fields])
            return [span.rank(key.decode("latin-1"), separator) for span in chosen]

        path = Path(self._sorted_reducer_input_path(step_num))
        path.write_bytes(b"".join(sorted(path.read_bytes().splitlines(keepends=True), key=rank)))

    def _split_reducer_input(self, step_num: int) -> int:
        """Divide a step's keys among reducers, and return how many there are."""
        uses_fields = self._partitioner or self._setting(step_num, FIELD_SEPARATOR)
        if self._pinned_reducers(step_num) < 0 and not uses_fields:
            count: int = super()._split_reducer_input(step_num)
            return count
        # mrjob ignores both settings. Whatever they are, all keys may meet in one reducer.
        path = self._task_input_path("reducer", step_num, 0)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.replace(self._sorted_reducer_input_path(step_num), path)
        return 1

    def _parse_task_counters(self, task_type: str, step_num: int) -> None:
        """Also show what the tasks printed, which mrjob would delete unread."""
        super()._parse_task_counters(task_type, step_num)
        for path in sorted(self.fs.ls(self._task_stderr_paths_glob(task_type, step_num))):
            with open(path, errors="replace") as log:
                sys.stderr.writelines(line for line in log if not line.startswith("reporter:"))


class _InRounds(SimMRJobRunner):
    """mrjob asks for each step once. At a loop's last step, this runs the remaining rounds."""

    def __init__(self, loops: list[Loop | None], **kwargs: Any) -> None:
        self._turns = turns(loops, lambda: self._counters[self._latest_step])
        self._turn = next(self._turns, None)
        self._latest_step = -1
        super().__init__(**kwargs)

    def _run_step(self, step: dict[str, Any], step_num: int) -> None:
        while self._turn and self._turn.step <= step_num:
            number = self._turn.step
            if self._turn.round > 1:
                log.info(f"Running step {number + 1} again, in round {self._turn.round}...")
                self._make_room_for(number)
            super()._run_step(self._get_step(number), number)
            self._latest_step = number
            self._turn = next(self._turns, None)

    def _make_room_for(self, step_num: int) -> None:
        if step_num <= self._latest_step:
            # A round starts, and its first step reads the folder of the step before the loop.
            folder = self._output_dir_for_step(step_num - 1)
            for part in self._parts_of(step_num - 1):
                part.unlink()
            for part in self._parts_of(self._latest_step):
                shutil.move(part, folder)
        for part in self._parts_of(step_num):
            part.unlink()
        shutil.rmtree(self._step_dir(step_num))
        self._counters[step_num] = {}

    def _parts_of(self, step_num: int) -> list[Path]:
        return list(Path(self._output_dir_for_step(step_num)).glob("part-*"))

    def _jobconf_for_step(self, step_num: int) -> dict[str, str]:
        jobconf: dict[str, str] = super()._jobconf_for_step(step_num)
        return jobconf | self._turn.jobconf if self._turn else jobconf


class InlineRunner(_InRounds, _AsOnHadoop, InlineMRJobRunner):
    pass


class LocalRunner(_InRounds, _AsOnHadoop, LocalMRJobRunner):
    pass


RUNNERS = {"inline": InlineRunner, "local": LocalRunner}
