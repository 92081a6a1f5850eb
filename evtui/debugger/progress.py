"""Which lessons the user has done.

Each is an empty file, so there is no content to damage, and two debuggers cannot undo each other.
"""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from evtui.source.course import Achievement, Progress


def _folder() -> Path:
    return user_state_path("evtui") / "progress"


def read_progress() -> Progress:
    """What cannot be read counts as not done."""
    progress: Progress = {}
    for achievement in Achievement:
        with suppress(OSError):
            progress |= {path.stem: achievement for path in _folder().glob(f"*.{achievement}")}
    return progress


def remember(lesson: str, achievement: Achievement) -> None:
    """Raises OSError."""
    _folder().mkdir(parents=True, exist_ok=True)
    (_folder() / f"{lesson}.{achievement}").touch()
