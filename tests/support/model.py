"""Runs programs on the model."""

import subprocess
import sys
from pathlib import Path

from evtui.analysis.exploration import Exploration
from evtui.launch import Input, Launch, Limits
from evtui.recorder import start_recording
from evtui.source.files import read_program
from evtui.trace import console
from evtui.trace.events import Source, Stream
from evtui.trace.replay import Replay
from tests.support.chromium import actions_in

EVTUI = [sys.executable, "-m", "evtui"]


def launch(code, host="node", **limits):
    """Of a program's text, or of its file."""
    if isinstance(code, Path):
        return read_program(str(code), host, Limits(**limits))
    return Launch(Source("program.js", code), "/program.js", host, Limits(**limits))


def record(code, host="node", **limits):
    """With the user's actions that the program's comments ask for."""
    start = launch(code, host, **limits)
    actions = actions_in(start.source.text)
    if all(kind == "click" for kind, _, _ in actions):
        return replay_of(start._replace(clicks=tuple(selector for _, selector, _ in actions)))
    for kind, selector, text in actions:
        replay = replay_of(start)
        end = replay.at(len(replay) - 1)
        node = next(n for n in end.page().nodes() if f"#{n.attributes.get('id')}" == selector)
        start = start.with_input(Input(end.step, kind, node.id, text, kind))
    return replay_of(start)


def explored(code, host="node", **changes):
    exploration = Exploration(launch(code, host, search=100)._replace(**changes))
    exploration.run()
    return exploration


def replay_of(launch):
    replay = Replay(launch.host)
    with start_recording(launch) as recorder:
        for chunk in recorder:
            replay.add(chunk)
    return replay


def printed(replay, stream=Stream.STDOUT):
    return console.printed(replay.trace, stream)


def moments(replay):
    return [replay.at(step) for step in range(len(replay))]


def labels(moment, queue):
    return [stay.job.label for stay in moment.waiting(queue)]


def evtui(*words, code="", **options):
    command = [*EVTUI, *map(str, words)]
    return subprocess.run(
        command, input=code, capture_output=True, encoding="utf-8", timeout=120, **options
    )
