"""Records a page in real Chromium."""

import shutil

from evtui.launch import Live
from evtui.trace.jobs import Job
from evtui.trace.kinds import NONE, Stream
from tests.conftest import as_file, missing
from tests.support.chromium import actions_in
from tests.support.model import launch, replay_of


def needs_chromium():
    if not shutil.which("chromium"):
        missing("needs chromium on PATH")


def page_launch(program, folder, is_headless=True, **limits):
    """With the clicks that the program's comments ask for."""
    needs_chromium()
    start = launch(as_file(program, folder), "browser", **limits)
    clicks = tuple(selector for _, selector, _ in actions_in(start.source.text))
    return start._replace(clicks=clicks, live=Live(browser="chromium", is_headless=is_headless))


def record_page(program, folder, **limits):
    return replay_of(page_launch(program, folder, **limits))


def queues_of_lines(replay):
    """Each line of standard output, with the queue of the callback that printed it."""
    trace = replay.trace
    return [
        (trace.string(string), Job(trace, job).queue)
        for stream, string, job in trace.writes.rows("stream", "string", "job")
        if stream == Stream.STDOUT and job != NONE
    ]
