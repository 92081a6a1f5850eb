"""The socket between evtui and a supervisor, and the messages that cross it."""

import marshal
import socket
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock
from typing import Any

from evtui import platforms

# From evtui.
FOLDER = "folder"
"""Names a temporary folder, which the supervisor removes as it exits."""
START = "start"
"""Has the command, its environment and whether it gets a session. Its three streams come along."""
STOP = "stop"
RELEASE = "release"
"""Lets the processes that are still running go on after evtui has exited."""

# From the supervisor.
STARTED = "started"
FAILED_TO_START = "failed to start"
EXITED = "exited"
LEFT_RUNNING = "left running"
"""Answers a message of the same name. Has the id, command line and working folder of each Node."""
UNRECORDED = "unrecorded"
"""Has the id, command line and working folder of a runtime that did not load the recorder."""
STOPPED = "stopped"
"""Has the names of the processes that had to be killed."""

_LENGTH_BYTES = 4


class Link:
    """Any thread may send, and one thread receives."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket, self._lock = connection, Lock()

    def send(self, *message: object, descriptors: Sequence[int] = ()) -> None:
        """Does nothing if the other side has gone, which `receive` reports."""
        body = marshal.dumps(message)  # type: ignore[arg-type]
        with self._lock, suppress(OSError):
            length = len(body).to_bytes(_LENGTH_BYTES, "little")
            platforms.send_with_descriptors(self._socket, length, descriptors)
            self._socket.sendall(body)

    def receive(self) -> tuple[Any, ...] | None:
        """The message, followed by its descriptors. None once the other side has gone."""
        with suppress(OSError, EOFError):
            length, descriptors = platforms.receive_with_descriptors(self._socket, _LENGTH_BYTES)
            body, size = b"", int.from_bytes(length, "little")
            while len(body) < size and (more := self._socket.recv(size - len(body))):
                body += more
            return (*marshal.loads(body), *descriptors)
        return None

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
