"""Takes the output of a live program that has no terminal, within a bound.

It is a file and not a pipe, because Node writes to a file at once, as it does to a terminal. With
a pipe, a program's writes could be late, or lost at its exit.
"""

import os
from threading import Event, Lock, Thread

from evtui import platforms

TRIM_EVERY_S = 0.05


class Spool:
    def __init__(self, most_bytes: int) -> None:
        self._file, self._most_bytes = platforms.unnamed_file(), most_bytes
        self.descriptor = self._file.fileno()
        self._earlier = b""
        """The end of what the file held when it was last emptied."""
        self.is_cut = False
        """Whether the start of the output has been dropped."""
        self._lock, self._is_closed = Lock(), Event()
        Thread(target=self._keep_trimming, daemon=True).start()

    def _keep_trimming(self) -> None:
        while not self._is_closed.wait(TRIM_EVERY_S):
            with self._lock:
                if not self._file.closed and self._size() > self._most_bytes:
                    self._earlier, self.is_cut = self._end(), True
                    self._file.truncate(0)

    def _size(self) -> int:
        return os.fstat(self.descriptor).st_size

    def _end(self) -> bytes:
        self._file.seek(max(0, self._size() - self._most_bytes))
        return self._file.read(self._most_bytes)

    def text(self) -> str:
        """All of the output, or its end if it is longer than the bound. Empty once closed."""
        with self._lock:
            if self._file.closed:
                return ""
            self.is_cut |= self._size() > self._most_bytes
            return (self._earlier + self._end())[-self._most_bytes :].decode(errors="replace")

    def close(self) -> None:
        with self._lock:
            self._is_closed.set()
            self._file.close()
