from contextlib import asynccontextmanager

import pytest

from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.model.recorder import ModelRecorder
from evtui.ui.app import Debugger
from tests.support.model import launch


@pytest.fixture
def debugger(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    @asynccontextmanager
    async def opened(code, host="node", size=(80, 24), whole=True, **limits):
        with ModelRecorder(launch(code, host, **limits)) as recorder:
            session = Session(recorder, Document(recorder.launch))
            while whole and not session.trace.ending:
                session.cursor.replay.add(recorder.read())
            app = Debugger(session)
            async with app.run_test(size=size) as pilot:
                yield pilot

    return opened
