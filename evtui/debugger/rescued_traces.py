"""The traces of live runs whose debugger crashed or was told to end, kept as drafts are."""

import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_state_path

from evtui.debugger.drafts import OWNER_ONLY, Draft
from evtui.trace.kinds import RECORDING_SUFFIX
from evtui.trace.replay import Replay

MOST_KEPT = 5
LONGEST_NAME = 50


class RescuedTrace(Draft):
    """A recording in the place of a draft's text."""


def recording_name(replay: Replay) -> Path:
    """After the run's first file."""
    stem = Path(replay.trace.sources[0].name).stem[:LONGEST_NAME]
    return Path(f"{stem or 'run'}{RECORDING_SUFFIX}")


def rescue(replays: list[Replay], keeps_values: bool) -> Path:
    """Returns where it is. Raises `Ended` or OSError, and then removes no earlier one."""
    from evtui.trace import saving

    rescued = RescuedTrace(recording_name(replays[0]).name, _all_folders() / uuid4().hex)
    rescued.path.parent.mkdir(OWNER_ONLY, parents=True)
    try:
        saving.save(replays, rescued.path, keeps_values).chmod(saving.OWNER_ONLY)
    except BaseException:
        rescued.discard()
        raise
    for _, folder in _newest_first("*")[MOST_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)
    return rescued.path


def left_traces() -> list[tuple[RescuedTrace, float]]:
    """Each with the time at which it was saved, newest first."""
    found = _newest_first(f"*/*{RECORDING_SUFFIX}")
    return [(RescuedTrace(path.name, path.parent), time) for time, path in found]


def _all_folders() -> Path:
    return user_state_path("evtui") / "traces"


def _newest_first(pattern: str) -> list[tuple[float, Path]]:
    found = []
    for path in _all_folders().glob(pattern):
        with suppress(OSError):  # Another debugger has just removed it.
            found.append((path.stat().st_mtime, path))
    return sorted(found, reverse=True)
