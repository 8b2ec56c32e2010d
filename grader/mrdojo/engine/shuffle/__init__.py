"""The shuffle: how records are encoded, grouped by key, sorted and merged."""
