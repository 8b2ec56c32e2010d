"""Explains a failure: shrinks its input, finds its cause, and words the evidence."""
