"""A session: the open program, its run, and the place in it. Nothing here draws."""
