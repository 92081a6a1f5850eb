"""A program in a real pty, and what its screen shows."""

import os
import select
import time

import pexpect
import pyte


class Terminal:
    def __init__(self, command, size=(80, 24), **environment):
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        env = {**inherited, "TERM": "xterm-256color", "COLORTERM": "truecolor", **environment}
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.received = b""
        self._since = time.perf_counter()
        program, *words = map(str, command)
        self.child = pexpect.spawn(program, words, env=env, dimensions=size[::-1])

    @property
    def text(self):
        rows, columns = range(self._screen.lines), range(self._screen.columns)
        return "\n".join("".join(self._screen.buffer[y][x].data for x in columns) for y in rows)

    def send(self, keys):
        self._since = time.perf_counter()
        os.write(self.child.child_fd, keys.encode())

    def burst(self, quiet=0.05, timeout=30):
        """The next output, unparsed, as (seconds since the last key, bytes)."""
        pieces, fd, deadline = [], self.child.child_fd, time.perf_counter() + 1
        while select.select([fd], [], [], quiet if pieces else timeout)[0]:
            try:
                data = os.read(fd, 1 << 20)
            except OSError:  # How Linux says that the program has gone.
                data = b""
            if data:
                pieces.append((time.perf_counter() - self._since, data))
            if not data or time.perf_counter() > deadline:
                break
        assert pieces, f"nothing more came:\n{self.text}"
        return pieces

    def show(self, data):
        self.received += data
        self._stream.feed(data)

    def wait_for(self, text, quiet=0.05):
        """Returns how long after the last key, or the start, the text appeared."""
        appeared, deadline = None, time.perf_counter() + 40
        while appeared is None:
            assert time.perf_counter() < deadline, f"{text!r} never came:\n{self.text}"
            for elapsed, data in self.burst(quiet):
                self.show(data)
                if appeared is None and text in self.text:
                    appeared = elapsed
        return appeared

    def wait_until(self, condition, timeout=30):
        """Reads on meanwhile, so that the program never blocks on its output."""
        deadline = time.perf_counter() + timeout
        while not condition():
            assert time.perf_counter() < deadline, f"it never happened:\n{self.text}"
            if select.select([self.child.child_fd], [], [], 0.02)[0]:
                self.show(os.read(self.child.child_fd, 1 << 20))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)
