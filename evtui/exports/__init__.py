"""A run for people without evtui: a page, a comment, or a picture."""
