"""What a job is: its files, how it is started, and the steps that it has."""
