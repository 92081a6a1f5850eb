"""What the processes of one run have logged. `js/log.js` is the other half."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, NamedTuple

from evtui.trace.kinds import Omission
from evtui.trace.schema import Unrecorded


class Kind(StrEnum):
    FILE = auto()
    POOL = auto()
    CONNECT = auto()
    EVENT = auto()
    TIMER = auto()
    IMMEDIATE = auto()


class Frame(NamedTuple):
    """As V8 has it, before any source map."""

    file: str
    line: int
    column: int


@dataclass(eq=False)
class Operation:
    """A request, an event on a handle, or a timer."""

    key: int
    parent: int
    """The key of the one whose callback began it."""
    kind: Kind
    name: str
    call: str
    """The function that the user's code called."""
    frames: tuple[Frame, ...]
    is_within: bool
    """It is part of that call, and does not merely follow from it."""
    milliseconds: float
    overtakers: list["Operation"] = field(default_factory=list)
    """What ended while it was held."""
    was_held: bool = False

    @property
    def can_be_held(self) -> bool:
        return self.kind not in (Kind.TIMER, Kind.IMMEDIATE)


@dataclass
class Thread:
    begun: dict[int, Operation] = field(default_factory=dict)
    ended: list[Operation] = field(default_factory=list)
    longest_runner_timer: tuple[float, bool] | None = None
    """Of those that fired: its length, and whether anything of the user's could still come."""


class Script(NamedTuple):
    code: str
    first_line: int


class Log:
    def __init__(self, folder: Path) -> None:
        self.threads: list[Thread] = []
        self.held: set[int] = set()
        self.scripts: dict[str, Script] = {}
        self.unfollowed: list[Unrecorded] = []
        self.watchdogs = 0
        """How many of the user's own timeouts ran out while there was something to wait for."""
        self.has_overflowed = False
        for path in sorted(folder.glob("*.log")):
            thread, holding = Thread(), list[Operation]()
            self.threads.append(thread)
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # A kill can cut the last line short.
                    self._take(json.loads(line), thread, holding)

    def _take(self, fields: list[Any], thread: Thread, holding: list[Operation]) -> None:
        match fields:
            case "begin", key, parent, kind, name, call, frames, is_within, milliseconds:
                places = tuple(Frame(*each) for each in frames)
                thread.begun[key] = Operation(
                    key, parent, Kind(kind), name, call, places, is_within, milliseconds or 0
                )
            case "end", key if operation := thread.begun.get(key):
                thread.ended.append(operation)
                for held in holding:
                    held.overtakers.append(operation)
            case "hold", key:
                self.held.add(key)
                if operation := thread.begun.get(key):
                    operation.was_held = True
                    holding.append(operation)
            case "release", key:
                holding[:] = (each for each in holding if each.key != key)
            case "runner timer", length, is_busy:
                known = thread.longest_runner_timer
                thread.longest_runner_timer = max(known or (0, False), (length, is_busy))
            case "script", url, code, first_line:
                self.scripts[url] = Script(code, first_line)
            case ["watchdog"]:
                self.watchdogs += 1
            case ["overflow"]:
                self.has_overflowed = True
            case "unfollowed", reason:
                self.unfollowed.append(Unrecorded(Omission(reason), ""))

    @property
    def operations(self) -> list[Operation]:
        return [each for thread in self.threads for each in thread.begun.values()]

    @property
    def order(self) -> int:
        """The same for two runs whose callbacks came in the same order."""
        return hash(frozenset(tuple(each.key for each in thread.ended) for thread in self.threads))
