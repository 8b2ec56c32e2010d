"""A student's folder of challenges: making it, watching it, and handing it in."""
