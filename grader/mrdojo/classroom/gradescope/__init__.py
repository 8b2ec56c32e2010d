"""An autograder for Gradescope: `export` writes the package, and the rest runs inside it."""
