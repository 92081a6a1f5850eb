"""Runs a program in an embedded V8, under an event loop that is written in Python."""
