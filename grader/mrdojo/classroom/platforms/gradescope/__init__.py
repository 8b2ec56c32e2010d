"""Gradescope.

`export` writes the autograder's package, and `download` reads an export of submissions. The other
modules run inside the package, starting at `__main__`.
"""
