"""Gives each process and worker two named pipes. `js/connection.js` is the other half.

Inherited descriptors would not get through a shell or `npm`. Named pipes are what Node can read and
write synchronously, unseen by its loop.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import BinaryIO, NamedTuple

from evtui.platforms import make_named_pipe


class Caller(NamedTuple):
    """One thread of one process."""

    path: Path

    @property
    def pid(self) -> int:
        return int(self.path.name.split("-")[0])

    @property
    def is_worker(self) -> bool:
        return self.path.name.split("-")[1] != "0"

    def open(self) -> tuple[BinaryIO, BinaryIO]:
        """Its messages, and where its answers go. This waits for it to open them too."""
        return self.path.with_suffix(".up").open("rb"), self.path.with_suffix(".down").open("wb")


class Lobby:
    """A caller writes its name into one pipe that all share."""

    def __init__(self, folder: Path, on_call: Callable[[Caller], None]) -> None:
        make_named_pipe(folder / "lobby")
        # As a writer too, so that it does not end between callers.
        self._pipe = os.open(folder / "lobby", os.O_RDWR)
        Thread(target=self._listen, args=[os.dup(self._pipe), folder, on_call], daemon=True).start()

    def _listen(self, pipe: int, folder: Path, on_call: Callable[[Caller], None]) -> None:
        with open(pipe, encoding="ascii") as names, suppress(FileNotFoundError):
            while name := names.readline().strip():
                make_named_pipe(folder / f"{name}.up")
                make_named_pipe(folder / f"{name}.down")
                on_call(Caller(folder / name))

    def close(self) -> None:
        os.write(self._pipe, b"\n")
        os.close(self._pipe)
