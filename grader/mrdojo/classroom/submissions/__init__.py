"""From a download to each student's submissions. `download.py` has the steps in order."""
