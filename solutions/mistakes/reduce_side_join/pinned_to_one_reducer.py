"""The job asks for a single reducer, which is then sent the whole list.

Level: scalable
Diagnosis: whole-list-in-one-task
"""

from reference import ReduceSideJoin


class PinnedToOneReducer(ReduceSideJoin):
    JOBCONF = {"mapreduce.job.reduces": 1}


if __name__ == "__main__":
    PinnedToOneReducer.run()
