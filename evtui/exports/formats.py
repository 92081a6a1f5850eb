"""Saves a run in the format that the file's name asks for."""

from collections.abc import Callable
from pathlib import Path

from evtui.exports.comment import comment
from evtui.exports.export import Export
from evtui.exports.lanes import lanes
from evtui.exports.page import page
from evtui.trace.replay import Replay
from evtui.trace.saving import save_markup
from evtui.wording.sharing import shared_clause

_FORMATS: dict[str, Callable[[list[Replay]], Export]] = {
    ".html": page,
    ".md": comment,
    ".svg": lanes,
}


def share(snapshots: list[Replay], output: Path) -> str:
    """They have ended, and hold no values. Returns what to tell the user."""
    text, cuts = _FORMATS[output.suffix](snapshots)
    return shared_clause(save_markup(text, output), snapshots, cuts)
