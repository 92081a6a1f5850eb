from contextlib import asynccontextmanager

import pytest

from evtui.debugger.cursor import Cursor
from evtui.debugger.document import Document
from evtui.recorder import Recorder
from evtui.trace.replay import Replay
from evtui.ui.app import Debugger
from tests.support.model import launch


@pytest.fixture
def debugger(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    @asynccontextmanager
    async def opened(code, host="node", size=(80, 24), whole=True, **limits):
        with Recorder(launch(code, host, **limits)) as recorder:
            replay = Replay(host)
            while not replay or (whole and not replay.trace.ending):
                replay.add(recorder.read())
            app = Debugger(Cursor(replay), recorder, Document(recorder.launch))
            async with app.run_test(size=size) as pilot:
                yield pilot

    return opened
