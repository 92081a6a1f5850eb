"""Turns what the recorder in one document sends into chunks. `js/channel.js` is the other half."""

import json
import sys
from array import array
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress

from evtui.launch import Launch
from evtui.live.browser.probing import PageProbing
from evtui.live.inbox import HEADER, Inbox, split
from evtui.text import without_escapes
from evtui.trace.kinds import Stream
from evtui.trace.schema import TABLES

_BACKDATED = ("moves", "causes", "settlements")
"""A microtask is seen only when it runs, so its rows come late. Their first column is the step."""


class Document(Inbox):
    """A navigation begins another, with a trace of its own."""

    probing: PageProbing

    def __init__(self, launch: Launch, probing: PageProbing, runtime: str) -> None:
        # A trim would lose the rows that the page's elements are built from.
        super().__init__(launch, probing, keeps_only_the_end=False)
        self.runtime, self.is_read = runtime, True
        self._held: defaultdict[str, bytearray] = defaultdict(bytearray)

    def receive(self, payload: str) -> None:
        is_whole, encoded, notes = payload.split(" ", 2)
        if message := b64decode(encoded):
            for name, rows in split(HEADER.unpack_from(message), message[HEADER.size :]).items():
                self._held[name] += rows
        for name, number, detail in json.loads(notes):
            if name == "print":
                _print(Stream(number), detail)
            else:
                self.probing.omit(number, detail)
        if is_whole == "1":
            self._release()

    def _release(self) -> None:
        parts = {name: bytes(rows) for name, rows in self._held.items()}
        self._held.clear()
        for name in parts.keys() & _BACKDATED:
            parts[name] = _in_order_of_steps(parts[name], TABLES[name].row.size)
        self.take(parts)


def _in_order_of_steps(rows: bytes, size: int) -> bytes:
    steps = array("i", rows)[:: size // 4]
    order = sorted(range(len(steps)), key=steps.__getitem__)
    return b"".join([rows[row * size : (row + 1) * size] for row in order])


def _print(stream: Stream, text: str) -> None:
    file = sys.stdout if stream is Stream.STDOUT else sys.stderr
    with suppress(OSError):  # The page goes on, as it would with nobody reading.
        print(without_escapes(text) if file.isatty() else text, end="", file=file, flush=True)
