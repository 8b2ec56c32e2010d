"""What a challenge's plot.py and lookup.py, and a walkthrough, import.

Users' files have these names in them, so they never move. The code is in `outputs` and `notebook`.
"""
