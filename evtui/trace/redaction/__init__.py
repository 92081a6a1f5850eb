"""Decides which of a trace's text a file may hold, when the user has not asked for values."""
