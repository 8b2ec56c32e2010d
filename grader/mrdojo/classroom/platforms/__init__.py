"""Canvas, Moodle, Gradescope and nbgrader: what each one gives us, and what it takes back."""
