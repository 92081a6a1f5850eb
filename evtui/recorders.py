"""Starts whichever recorder a launch asks for."""

from evtui.launch import Launch
from evtui.model.recorder import ModelRecorder
from evtui.trace.feed import Feed


def start_recorder(launch: Launch) -> Feed:
    if launch.live is None:
        return ModelRecorder(launch)
    if launch.host.has_page:
        from evtui.live.browser.run import BrowserRun

        return BrowserRun(launch)
    from evtui.live.node.run import LiveRun

    return LiveRun(launch)
