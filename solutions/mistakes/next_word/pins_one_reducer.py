"""Totals and pairs do meet, because there is only one reducer for all of them.

Level: scalable
Diagnosis: few-reducers
"""

from reference import NextWord


class PinsOneReducer(NextWord):
    PARTITIONER = None
    JOBCONF = {"mapreduce.job.reduces": 1}


if __name__ == "__main__":
    PinsOneReducer.run()
