"""The job is right on any cluster, but one machine does all of its reducing.

Level: scalable
Diagnosis: few-reducers
"""

from reference import TfIdf


class OnePinnedReducer(TfIdf):
    JOBCONF = {"mapreduce.job.reduces": 1}


if __name__ == "__main__":
    OnePinnedReducer.run()
