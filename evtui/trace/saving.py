"""Puts a recording or an export on disk, and never in the place of someone else's file."""

import os
import stat
from collections.abc import Callable
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from evtui import platforms
from evtui.errors import misuse
from evtui.trace.kinds import RECORDING_SUFFIX
from evtui.trace.perfetto import is_export, write_events
from evtui.trace.recording import is_recording, write_recording
from evtui.trace.replay import Replay
from evtui.trace.snapshot import snapshots

OWNER_ONLY = 0o600
ANYONE = 0o666
TRACE_SUFFIXES = (RECORDING_SUFFIX, ".json")
SHARED_SUFFIXES = (".html", ".md", ".svg")

Writer = Callable[[BinaryIO], object]


def check_output(output: Path) -> None:
    """Before the program runs, since a live one cannot be run again for free."""
    if output.suffix not in (*TRACE_SUFFIXES, *SHARED_SUFFIXES):
        raise misuse(
            f"{output}: the name must end in {RECORDING_SUFFIX}; in .html, .md or .svg to share;"
            " or in .json for Perfetto"
        )
    if not _may_replace(output):
        raise misuse(f"{output} exists, and evtui did not write it; choose another name")
    target = _target(output)
    if not os.access(target.parent, os.W_OK) or (
        target.exists() and not os.access(target, os.W_OK)
    ):
        raise misuse(f"{output}: no file can be written there")


def _target(output: Path) -> Path:
    """A link stays a link."""
    return Path(os.path.realpath(output))


def _may_replace(output: Path) -> bool:
    target = _target(output)
    return not os.path.lexists(target) or (
        target.is_file() and (is_export(target) or is_recording(target) or _is_sealed(target))
    )


def _seal(content: bytes) -> bytes:
    """A last line, which HTML, Markdown and SVG all take for a comment."""
    return f"<!-- Written by evtui: {sha256(content).hexdigest()[:16]} -->\n".encode()


def _is_sealed(path: Path) -> bool:
    """People edit these formats, and then the file is theirs: its seal no longer fits."""
    length = len(_seal(b""))
    with path.open("rb") as file:
        end = file.seek(max(0, path.stat().st_size - length))
        seal = file.read(length)
        file.seek(0)
        return seal.startswith(b"<!--") and seal == _seal(file.read(end))


def save(replays: list[Replay], output: Path, keeps_values: bool) -> Path:
    """Returns where it is: beside the output, if another file has come to be there meanwhile."""
    if output.suffix not in TRACE_SUFFIXES:
        raise misuse(f"a trace's name must end in {RECORDING_SUFFIX}, or in .json for Perfetto")

    def write(file: BinaryIO) -> None:
        copies = snapshots(replays, keeps_values)
        if output.suffix == RECORDING_SUFFIX:
            write_recording([each.trace for each in copies], file)
        else:
            write_events(copies, file)

    return _put(output, write, is_private=keeps_values)


def save_markup(text: str, output: Path) -> Path:
    """HTML, Markdown or SVG. Returns where it is, as `save` does."""
    content = f"{text}\n\n".encode(errors="replace")
    return _put(output, lambda file: file.write(content + _seal(content)), is_private=False)


def _put(output: Path, write: Writer, is_private: bool) -> Path:
    try:
        if not _may_replace(output):
            output = free_name(output)
        _replace(_target(output), write, is_private)
    except OSError as error:
        raise misuse(f"cannot write {output}: {error.strerror}") from None
    return output


def free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _replace(target: Path, write: Writer, is_private: bool) -> None:
    with TemporaryDirectory(prefix=".evtui-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.touch(OWNER_ONLY if is_private else ANYONE)
        with draft.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            _copy_permissions(target.stat(), draft, is_private)
        draft.replace(target)


def _copy_permissions(old: os.stat_result, draft: Path, is_private: bool) -> None:
    platforms.copy_owner(old, draft)
    mode = stat.S_IMODE(old.st_mode)
    draft.chmod(mode & OWNER_ONLY if is_private else mode)
