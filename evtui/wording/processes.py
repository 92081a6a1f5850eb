"""Tells a run's processes and workers apart."""

from evtui.errors import Reason
from evtui.text import counted
from evtui.trace.replay import Replay

_STATES = {Reason.KILLED: "ended from outside", Reason.STILL_RUNNING: "left running"}


def process_title(replay: Replay) -> str:
    return f"{replay.trace.sources[0].name} ({replay.trace.runtime})"


def process_summary(replay: Replay) -> str:
    ending = replay.trace.ending
    if replay.trace.host.has_page:
        return f"{process_title(replay)}: {counted(len(replay), 'step')}"
    state = _STATES.get(ending.reason, f"exit code {ending.exit_code}") if ending else "running"
    return f"{process_title(replay)}: {counted(len(replay), 'step')}, {state}"
