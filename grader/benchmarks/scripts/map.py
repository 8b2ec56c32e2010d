#!/usr/bin/env python3
"""A word count's mapper, as Streaming tutorials write it."""

import sys

for line in sys.stdin:
    for word in line.split():
        print(f"{word}\t1")
