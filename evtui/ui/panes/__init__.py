"""The framed parts of the board."""
