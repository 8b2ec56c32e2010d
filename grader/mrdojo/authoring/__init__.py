"""For the author of a challenge: starting one, and proving that it is sound."""
