"""Follows each file operation through the pool, to tell which can affect nothing but themselves."""

from dataclasses import dataclass, field
from typing import Any

from evtui.model.node.system.calls import changes_disk

_ON_A_PATH = frozenset({"access", "lstat", "open", "read_small_file", "scandir", "stat"})
_ON_A_DESCRIPTOR = frozenset({"close", "fstat", "read"})


@dataclass(eq=False, slots=True)
class FileOperation:
    """One job of the pool, or those that open a file, read it and close it, one after another."""

    only_reads: bool
    jobs: list[int] = field(default_factory=list)
    descriptor: int | None = None
    """Of the file that it has open."""

    @property
    def leaves_no_mark(self) -> bool:
        """Once the run is over. A descriptor that stays open has a number that depends on order."""
        return self.only_reads and self.descriptor is None

    def goes_on_with(self, name: str, arguments: list[Any]) -> bool:
        is_open = self.descriptor is not None
        return is_open and name in _ON_A_DESCRIPTOR and arguments[0] == self.descriptor

    def note_result(self, name: str, result: Any) -> None:
        error, value = result
        if error:
            return
        if name == "open":
            self.descriptor = value
        elif name == "read_small_file":
            self.descriptor = value.get("fd")
        elif name == "close":
            self.descriptor = None


def new_operation(name: str, arguments: list[Any]) -> FileOperation:
    """One that begins with a descriptor may share it, and its position, with another."""
    return FileOperation(only_reads=name in _ON_A_PATH and not changes_disk(name, arguments))
