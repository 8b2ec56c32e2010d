"""A job at work: record by record on a small input, and as a flow of figures on a large one."""
