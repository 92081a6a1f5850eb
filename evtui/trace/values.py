"""The variables that a live run has noted at a statement."""

import json


def noted_values(row: str) -> list[tuple[str, str]]:
    """Each name with its text. Raises ValueError, TypeError or RecursionError if it is damaged."""
    flat = [str(text) for text in json.loads(row)]
    return list(zip(flat[::2], flat[1::2], strict=True))
