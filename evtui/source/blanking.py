"""Overwrites parts of a text, so that everything else keeps its line and column."""

import re


class Blanker:
    def __init__(self, text: str) -> None:
        self.source = text.encode()
        self._edits: list[tuple[int, int, str]] = []

    def blank(self, start: int, end: int, opening: str = "") -> None:
        self._edits.append((start, end, opening))

    def result(self) -> str:
        pieces, done = [], 0
        for start, end, opening in sorted(self._edits):
            if start >= done:
                spaces = re.sub(r"[^\n]", " ", self.source[start:end].decode())
                kept = spaces[len(opening) :] if "\n" not in spaces[: len(opening)] else spaces
                pieces += [self.source[done:start].decode(), opening, kept]
                done = end
        return "".join(pieces) + self.source[done:].decode()
