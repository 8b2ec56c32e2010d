"""mrjob's two runners for one machine, made to keep the promises that a job may rely on."""

import os
import sys
from typing import Any

from mrjob.compat import jobconf_from_dict
from mrjob.inline import InlineMRJobRunner
from mrjob.local import LocalMRJobRunner
from mrjob.sim import SimMRJobRunner


class _AsOnHadoop(SimMRJobRunner):
    def _pinned_reducers(self, step_num: int) -> int:
        """The step's number of reducers, or -1 if it leaves that open."""
        return int(jobconf_from_dict(self._jobconf_for_step(step_num), "mapreduce.job.reduces", -1))

    def _run_streaming_step(self, step: dict[str, Any], step_num: int) -> None:
        if self._pinned_reducers(step_num) == 0:
            step.pop("combiner", None)
            step.pop("reducer", None)
        super()._run_streaming_step(step, step_num)

    def _split_reducer_input(self, step_num: int) -> int:
        """Divide a step's keys among reducers, and return how many there are."""
        if self._pinned_reducers(step_num) < 0 and not self._partitioner:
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


class InlineRunner(_AsOnHadoop, InlineMRJobRunner):
    pass


class LocalRunner(_AsOnHadoop, LocalMRJobRunner):
    pass


RUNNERS = {"inline": InlineRunner, "local": LocalRunner}
