"""Runs programs on the model."""

import os
import subprocess
import sys
from functools import lru_cache
from pathlib import Path

from evtui.analysis.exploration import Exploration
from evtui.errors import EXIT_FAULT, Reason
from evtui.hosts import HOSTS
from evtui.launch import Input, Launch, Limits
from evtui.model.racing.choices import Attempt
from evtui.model.recorder import ModelRecorder
from evtui.recorders import start_recorder
from evtui.source.files import read_program
from evtui.trace import console
from evtui.trace.kinds import Stream
from evtui.trace.replay import Replay
from evtui.trace.schema import Source
from tests.support.chromium import actions_in

EVTUI = [sys.executable, "-m", "evtui"]


def launch(code, host="node", **limits):
    """Of a program's text, or of its file."""
    host = HOSTS[host] if host else None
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


def explored(code, host="node", seconds=100, **changes):
    exploration = Exploration(launch(code, host, search=seconds)._replace(**changes))
    exploration.run()
    return exploration


def replay_of(launch):
    replay = Replay(launch.host)
    for chunk in chunks_of(launch):
        replay.add(chunk)
    ending = replay.trace.ending
    assert ending.exit_code != EXIT_FAULT or ending.reason is not Reason.CANNOT_RUN, ending.message
    return replay


def chunks_of(launch):
    """A worker takes longer to start than most programs take, so plain runs share one."""
    if launch.live or launch.limits != Limits():
        with start_recorder(launch) as recorder:
            return list(recorder)
    variables = (os.environ.get(name) for name in ("PYTHONPATH", "TMPDIR", "UV_THREADPOOL_SIZE"))
    worker = _shared_worker(Path.cwd(), *variables)
    worker.tell(launch)
    answer = worker.hear()
    if isinstance(answer, Attempt):
        return answer.chunks
    _shared_worker.cache_clear()
    return [answer]


@lru_cache(1)
def _shared_worker(*_surroundings):
    return ModelRecorder(launch("")._replace(is_explored=True))


def printed(replay, stream=Stream.STDOUT):
    return console.printed(replay.trace, stream)


def moments(replay):
    return [replay.at(step) for step in range(len(replay))]


def labels(moment, queue):
    return [stay.job.label for stay in moment.waiting(queue)]


def evtui(*words, code="", **options):
    command = [*EVTUI, *map(str, words)]
    return subprocess.run(command, input=code, capture_output=True, encoding="utf-8", **options)
