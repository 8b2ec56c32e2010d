"""A job's output, read back to be plotted or looked up in."""
