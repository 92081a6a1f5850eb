"""The real disk for reading, under a layer in memory that takes every change."""

import errno
import math
import os
import stat
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from evtui.errors import cannot_run
from evtui.model.timing import Timing

LARGEST_FILE = 100_000_000
FIRST_DESCRIPTOR = 17
_CALENDAR_OFFSET_MS = 60_000 * math.ceil(time.time() / 60) - Timing.EPOCH
"""A real file keeps its age, so that it is older than one that the program writes."""


@dataclass
class Entry:
    mode: int
    modified: float
    real: str | None = None
    """Where its content, or its other children, still are."""
    content: bytearray | None = None
    is_written: bool = False
    children: dict[str, "Entry | None"] = field(default_factory=dict)
    """Those that the program has met. None is one that it has removed."""

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def data(self) -> bytearray:
        if self.is_folder:
            raise _failure(errno.EISDIR)
        if self.content is None:
            if not stat.S_ISREG(self.mode) or self.size > LARGEST_FILE:
                raise cannot_run(f"{self.real}: the model reads only regular files up to 100 MB")
            self.content = bytearray(Path(self.real).read_bytes() if self.real else b"")
        return self.content

    @property
    def size(self) -> int:
        if self.content is not None:
            return len(self.content)
        if self.real:
            return Path(self.real).stat().st_size
        return 4096 if self.is_folder else 0

    def child(self, name: str) -> "Entry | None":
        if not self.is_folder:
            raise _failure(errno.ENOTDIR)
        if name not in self.children and self.real:
            try:
                self.children[name] = _real_entry(str(Path(self.real, name)))
            except FileNotFoundError:
                return None
        return self.children.get(name)

    def names(self) -> list[str]:
        if not self.is_folder:
            raise _failure(errno.ENOTDIR)
        real = [path.name for path in Path(self.real).iterdir()] if self.real else []
        return sorted(name for name in {*real, *self.children} if self.children.get(name, True))


@dataclass
class OpenFile:
    entry: Entry
    flags: str
    position: int = 0


def _real_entry(path: str) -> Entry:
    found = Path(path).stat()
    return Entry(found.st_mode, found.st_mtime * 1000 - _CALENDAR_OFFSET_MS, path)


def _failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))


class Disk:
    """Data is text with one character for each byte, which is how it travels to JavaScript."""

    def __init__(self, date: Callable[[], float]) -> None:
        self._date = date
        self._roots: dict[str, Entry] = {}
        self._open: dict[int, OpenFile] = {}
        self._temporaries = count(1)

    def changes(self) -> dict[str, bytes | None]:
        """How it differs from the real disk. None is a removal. A new folder ends in a slash."""
        found: dict[str, bytes | None] = {}
        pending: list[tuple[Path, Entry | None]] = [(Path(p), e) for p, e in self._roots.items()]
        while pending:
            path, entry = pending.pop()
            if entry is None:
                found |= {str(path): None} if os.path.lexists(path) else {}
            elif entry.is_folder:
                found |= {f"{path}/": b""} if entry.real != str(path) else {}
                pending += ((path / name, child) for name, child in entry.children.items())
            elif entry.real != str(path) or entry.is_written:
                found[str(path)] = bytes(entry.data)
        return dict(sorted(found.items()))

    def _place(self, path: str) -> tuple[Entry, str]:
        """The folder that holds the path, and its name there. Links are followed first."""
        if not path or "\0" in path:
            raise _failure(errno.ENOENT)
        anchor, *names = Path(os.path.realpath(path)).parts
        if anchor not in self._roots:
            self._roots[anchor] = _real_entry(anchor)
        folder = self._roots[anchor]
        for name in names[:-1]:
            folder = folder.child(name) or self._missing()
        return folder, names[-1] if names else "."

    def _missing(self) -> Entry:
        raise _failure(errno.ENOENT)

    def find(self, path: str) -> Entry:
        folder, name = self._place(path)
        return folder.child(name) or self._missing()

    def kind(self, path: str) -> str | None:
        try:
            return "folder" if self.find(path).is_folder else "file"
        except OSError:
            return None

    def _file(self, descriptor: int, needs: str = "") -> OpenFile:
        file = self._open.get(descriptor)
        if file is None or (needs and not set(needs) & set(file.flags)):
            raise _failure(errno.EBADF)
        return file

    def open(self, path: str, flags: str) -> int:
        folder, name = self._place(path)
        entry = folder.child(name)
        if entry and "x" in flags:
            raise _failure(errno.EEXIST)
        if entry and entry.is_folder and set(flags) & set("wa+"):
            raise _failure(errno.EISDIR)
        if entry is None and "r" not in flags:
            entry = folder.children[name] = Entry(stat.S_IFREG | 0o644, self._date())
        entry = entry or self._missing()
        if "w" in flags:
            entry.content = bytearray()
            self._resize(entry, 0)
        descriptor = next(n for n in count(FIRST_DESCRIPTOR) if n not in self._open)
        self._open[descriptor] = OpenFile(entry, flags)
        return descriptor

    def close(self, descriptor: int) -> None:
        self._file(descriptor)
        del self._open[descriptor]

    def fsync(self, descriptor: int) -> None:
        self._file(descriptor)

    def read(self, descriptor: int, length: int, position: int | None) -> str:
        file = self._file(descriptor, "r+")
        start = file.position if position is None else position
        data = file.entry.data[start : start + length]
        if position is None:
            file.position += len(data)
        return data.decode("latin-1")

    def write(self, descriptor: int, text: str, position: int | None) -> int:
        file = self._file(descriptor, "wa+")
        data = file.entry.data
        start = len(data) if "a" in file.flags else file.position if position is None else position
        self._resize(file.entry, max(len(data), start + len(text)))
        data[start : start + len(text)] = text.encode("latin-1")
        if position is None:
            file.position = start + len(text)
        return len(text)

    def read_small_file(self, path: str, flags: str, most: int) -> dict[str, str | int]:
        """A larger file, or anything but a file, is left open."""
        descriptor = self.open(path, flags)
        entry = self._file(descriptor).entry
        if entry.is_folder or entry.size > most or not set(flags) & set("r+"):
            return {"fd": descriptor, "size": 0 if entry.is_folder else entry.size}
        self.close(descriptor)
        return {"whole": entry.data.decode("latin-1")}

    def write_file(self, path: str, flags: str, text: str) -> None:
        descriptor = self.open(path, flags)
        try:
            self.write(descriptor, text, None)
        finally:
            self.close(descriptor)

    def ftruncate(self, descriptor: int, length: int) -> None:
        self._resize(self._file(descriptor, "wa+").entry, length)

    def _resize(self, entry: Entry, length: int) -> None:
        if length > LARGEST_FILE:
            raise cannot_run("the model writes only files up to 100 MB")
        entry.data[length:] = b""
        entry.data.extend(bytes(length - len(entry.data)))
        entry.modified, entry.is_written = self._date(), True

    def fstat(self, descriptor: int) -> tuple[int, int, float]:
        return _status(self._file(descriptor).entry)

    def stat(self, path: str) -> tuple[int, int, float]:
        return _status(self.find(path))

    def lstat(self, path: str) -> tuple[int, int, float]:
        _no_link(path)
        return self.stat(path)

    def access(self, path: str, mode: int) -> None:
        entry = self.find(path)
        if not (
            os.access(entry.real, mode) if entry.real else entry.is_folder or not mode & os.X_OK
        ):
            raise _failure(errno.EACCES)

    def scandir(self, path: str) -> list[tuple[str, bool]]:
        return [(name, self.kind(f"{path}/{name}") == "folder") for name in self.find(path).names()]

    def mkdir(self, path: str) -> None:
        folder, name = self._place(path)
        if folder.child(name):
            raise _failure(errno.EEXIST)
        folder.children[name] = Entry(stat.S_IFDIR | 0o755, self._date())

    def mkdtemp(self, template: str) -> str:
        path = f"{template.removesuffix('XXXXXX')}m{next(self._temporaries):05}"
        self.mkdir(path)
        return path

    def unlink(self, path: str) -> None:
        if self.find(path).is_folder:
            raise _failure(errno.EISDIR)
        self._remove(path)

    def rmdir(self, path: str) -> None:
        if self.find(path).names():
            raise _failure(errno.ENOTEMPTY)
        self._remove(path)

    def _remove(self, path: str) -> None:
        _no_link(path)
        folder, name = self._place(path)
        folder.children[name] = None

    def rename(self, old: str, new: str) -> None:
        entry, (folder, name) = self.find(old), self._place(new)
        if (replaced := folder.child(name)) and replaced is not entry:
            (self.rmdir if entry.is_folder else self.unlink)(new)
        self._remove(old)
        folder.children[name] = entry

    def copyfile(self, old: str, new: str, flags: str) -> None:
        data = self.find(old).data[:]
        self._open.pop(self.open(new, flags)).entry.content = data


def _status(entry: Entry) -> tuple[int, int, float]:
    return entry.mode, entry.size, entry.modified


def _no_link(path: str) -> None:
    if Path(path).is_symlink():
        raise cannot_run(f"{path}: a symbolic link itself is not in evtui's model")
