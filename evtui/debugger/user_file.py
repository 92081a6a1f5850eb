"""A file of the user's that is open in the built-in editor."""

import codecs
import os
import re
import shutil
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

from evtui import platforms
from evtui.source.files import decode

_LINE_END = re.compile(r"\r\n|\r|\n")


class ChangedOnDiskError(Exception):
    """Something else has written or removed the file since it was read."""


class UserFile:
    def __init__(self, path: Path) -> None:
        """Raises OSError, or `Ended` if it is not UTF-8."""
        self.path, self._data = path, path.read_bytes()
        self.text = decode(self._data, path.name)

    def save(self, text: str, overwrites: bool = False) -> None:
        """Raises OSError or ChangedOnDiskError, and then the file is as it was."""
        target, data = self.path.resolve(), self._encoded(text)
        found = target.read_bytes() if target.exists() else None
        if found not in (self._data, data) and not overwrites:
            raise ChangedOnDiskError
        if found is None:
            target.write_bytes(data)
        elif found != data:
            _replace(target, found, data)
        self._data, self.text = data, text

    def _encoded(self, text: str) -> bytes:
        """Each line that has not changed keeps its own ending, and the rest get the commonest."""
        ends = _LINE_END.findall(self._data.decode())
        usual = max(dict.fromkeys(ends), key=ends.count, default="\n")
        *lines, last = text.split("\n")
        new_ends = [usual] * len(lines)
        if len(set(ends)) > 1:
            matcher = SequenceMatcher(None, self.text.split("\n")[:-1], lines)
            for old, new, length in matcher.get_matching_blocks():
                new_ends[new : new + length] = ends[old : old + length]
        mark = codecs.BOM_UTF8 if self._data.startswith(codecs.BOM_UTF8) else b""
        whole = "".join(map(str.__add__, lines, new_ends)) + last
        return mark + whole.encode(errors="replace")


def _replace(path: Path, old: bytes, new: bytes) -> None:
    """By renaming a whole copy, unless that would part it from its owner or its other names."""
    with path.open("r+b", buffering=0) as file:  # A rename would pass over a read-only file.
        status = os.fstat(file.fileno())
        is_plain = status.st_nlink == 1 and platforms.can_rename_over(status)
        if is_plain and os.access(path.parent, os.W_OK):
            _rename_over(path, new)
            return
    try:
        _overwrite(path, new)
    except OSError:
        _overwrite(path, old)
        raise


def _overwrite(path: Path, data: bytes) -> None:
    """It is cut only afterwards, so a full disk still has room for the old text."""
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _rename_over(path: Path, data: bytes) -> None:
    descriptor, name = tempfile.mkstemp(prefix=".evtui-", dir=path.parent)
    os.close(descriptor)
    copy = Path(name)
    try:
        _overwrite(copy, data)
        shutil.copystat(path, copy)
        copy.touch()
        copy.replace(path)
    finally:
        copy.unlink(missing_ok=True)
