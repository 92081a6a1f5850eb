"""Turns facts about a run into sentences, for the screen and the command line."""
