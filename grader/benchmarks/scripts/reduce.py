#!/usr/bin/env python3
"""A word count's reducer, as Streaming tutorials write it."""

import sys
from itertools import groupby

records = (line.split("\t") for line in sys.stdin)
for word, same_word in groupby(records, lambda record: record[0]):
    print(f"{word}\t{sum(int(count) for _, count in same_word)}")
