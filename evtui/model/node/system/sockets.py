"""Loopback sockets between parts of one program, as Linux reports them to a poll."""

from collections import deque
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from evtui.errors import cannot_run

READ_SIZE = 65_536
MOST_UNREAD = 2_000_000
"""Beyond about this, whether a write has to wait depends on the kernel's buffers."""
FIRST_FREE_PORT = 40_001

Address = int | str
"""A port, or the path of a Unix socket."""
Event = tuple[str, Any]


@dataclass(eq=False)
class Socket:
    id: int
    address: Address = 0
    peer: "Socket | None" = None
    unaccepted: deque["Socket"] = field(default_factory=deque)
    inbox: str = ""
    connect_result: str | None = None
    is_reading: bool = False
    has_fin: bool = False
    error: str = ""
    is_closed: bool = False
    is_announced: bool = False

    @property
    def next_event(self) -> str | None:
        if self.is_closed:
            return None
        if self.unaccepted:
            return "connection"
        if self.connect_result is not None:
            return "connect"
        if not self.is_reading:
            return None
        return "data" if self.inbox else "error" if self.error else "end" if self.has_fin else None


class Sockets:
    def __init__(self) -> None:
        self._sockets: dict[int, Socket] = {}
        self._listeners: dict[Address, Socket] = {}
        self._ids, self._ports = count(1), count(FIRST_FREE_PORT)
        self._touched: list[Socket] = []

    def call(self, name: str, id: int, *arguments: Any) -> tuple[Any, list[tuple[int, str]]]:
        """The result, and the sockets that the next poll will now report, with their events."""
        socket = self._sockets[id] if id else self._new()
        result = getattr(self, f"_{name}")(socket, *arguments)
        woken = []
        for each in *self._touched, socket:
            if not each.is_announced and (event := each.next_event):
                each.is_announced = True
                woken.append((each.id, event))
        self._touched.clear()
        return result, woken

    def _new(self) -> Socket:
        socket = Socket(next(self._ids))
        self._sockets[socket.id] = socket
        return socket

    def _create(self, socket: Socket) -> int:
        return socket.id

    def _listen(self, socket: Socket, address: Address) -> Address | None:
        if address in self._listeners:
            return None
        socket.address = address or next(self._ports)
        self._listeners[socket.address] = socket
        return socket.address

    def _connect(self, socket: Socket, address: Address) -> Address | None:
        """Returns the local address; None if a path has no listener, which is known at once."""
        listener = self._listeners.get(address)
        if listener is None and isinstance(address, str):
            return None
        socket.address = next(self._ports)
        socket.connect_result = "" if listener else "ECONNREFUSED"
        if listener:
            socket.peer = self._new()
            socket.peer.peer = socket
            listener.unaccepted.append(socket.peer)
            self._touched.append(listener)
        return socket.address

    def _reading(self, socket: Socket, is_reading: bool) -> None:
        socket.is_reading = is_reading

    def _write(self, socket: Socket, data: str) -> str:
        peer = socket.peer
        if socket.error or peer is None:
            return socket.error or "EPIPE"
        if peer.is_closed:  # It answers with a reset, which fails the next write.
            socket.error = "EPIPE"
        elif len(peer.inbox) + len(data) > MOST_UNREAD:
            raise cannot_run("more than 2 MB of unread data in a socket is not in evtui's model")
        else:
            peer.inbox += data
            self._touched.append(peer)
        return ""

    def _shutdown(self, socket: Socket) -> None:
        if socket.peer:
            socket.peer.has_fin = True
            self._touched.append(socket.peer)

    def _close(self, socket: Socket, resets: bool = False) -> None:
        socket.is_closed = True
        if self._listeners.get(socket.address) is socket:
            del self._listeners[socket.address]
        for waiting in socket.unaccepted:
            self._close(waiting, resets=True)
        if socket.peer and (resets or socket.inbox):
            socket.peer.error = "ECONNRESET"
        self._shutdown(socket)

    def _event(self, socket: Socket) -> Event:
        socket.is_announced = False
        match event := socket.next_event:
            case "connection":
                accepted = socket.unaccepted.popleft()
                assert accepted.peer
                return event, (accepted.id, accepted.peer.address)
            case "connect":
                result, socket.connect_result = socket.connect_result, None
                return event, result
            case "data":
                data, socket.inbox = socket.inbox[:READ_SIZE], socket.inbox[READ_SIZE:]
                return event, data
            case "error" if socket.error != "EPIPE":
                socket.is_reading = False
                return event, socket.error
            case "end" | "error":
                socket.is_reading = False
                return "end", None
        return "nothing", None
