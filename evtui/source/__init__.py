"""Reads a program, parses it, and adds probes."""
