"""The results folder, which holds one assignment whole from one run to the next."""
