"""Puts a recording or an export on disk, and never in the place of someone else's file."""

import os
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from evtui.errors import misuse
from evtui.trace.kinds import RECORDING_SUFFIX
from evtui.trace.perfetto import is_export, write_events
from evtui.trace.recording import is_recording, write_recording
from evtui.trace.replay import Replay
from evtui.trace.snapshot import snapshot

OWNER_ONLY = 0o600
ANYONE = 0o666


def check_output(output: Path) -> None:
    """Before the program runs, since a live one cannot be run again for free."""
    if output.suffix not in (RECORDING_SUFFIX, ".json"):
        raise misuse(f"{output}: the name must end in {RECORDING_SUFFIX}, or in .json for Perfetto")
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
        target.is_file() and (is_export(target) or is_recording(target))
    )


def save(replays: list[Replay], output: Path, keeps_values: bool) -> Path:
    """Returns where it is: beside the output, if another file has come to be there meanwhile."""
    try:
        if not _may_replace(output):
            output = free_name(output)
        _replace(
            _target(output),
            [snapshot(each, keeps_values) for each in replays],
            output.suffix,
            keeps_values,
        )
    except OSError as error:
        raise misuse(f"cannot write {output}: {error.strerror}") from None
    return output


def free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _replace(target: Path, replays: list[Replay], suffix: str, is_private: bool) -> None:
    with TemporaryDirectory(prefix=".evtui-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.touch(OWNER_ONLY if is_private else ANYONE)
        with draft.open("wb") as file:
            if suffix == RECORDING_SUFFIX:
                write_recording([each.trace for each in replays], file)
            else:
                write_events(replays, file)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            _copy_permissions(target.stat(), draft, is_private)
        draft.replace(target)


def _copy_permissions(old: os.stat_result, draft: Path, is_private: bool) -> None:
    if hasattr(os, "chown"):
        for user in -1, old.st_uid:  # Only root may give it to another user.
            with suppress(PermissionError):
                os.chown(draft, user, old.st_gid)
    mode = stat.S_IMODE(old.st_mode)
    draft.chmod(mode & OWNER_ONLY if is_private else mode)
