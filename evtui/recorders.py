"""Starts whichever recorder a launch asks for, or opens a recording."""

from pathlib import Path

from evtui.launch import MILLION, Launch, Limits
from evtui.model.recorder import ModelRecorder
from evtui.trace.feed import Feed, Stored


def start_recorder(launch: Launch) -> Feed:
    if launch.live is None:
        return ModelRecorder(launch)
    if launch.host.has_page:
        from evtui.live.browser.run import BrowserRun

        return BrowserRun(launch)
    from evtui.live.node.run import LiveRun

    return LiveRun(launch)


def open_recording(name: str, limits: Limits) -> Stored:
    from evtui.trace.recording import read_recording

    host, *wholes = read_recording(Path(name), limits.memory * MILLION)
    return Stored(Launch(wholes[0].sources[0], name, host, limits, is_stored=True), *wholes)
