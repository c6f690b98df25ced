"""Getting somewhere: obstacles, planning, following a path and giving way."""
