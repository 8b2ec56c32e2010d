"""Says whether one run of a job is right and, if it is not, why. It needs no pytest."""
