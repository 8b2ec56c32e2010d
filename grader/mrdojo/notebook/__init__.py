"""The kit inside a notebook: experiments, their tables and charts, and the walkthroughs."""
