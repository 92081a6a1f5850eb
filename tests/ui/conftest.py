from contextlib import asynccontextmanager, closing

import pytest
from textual.pilot import Pilot

from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.model.schedules import Measurements
from evtui.recorders import start_recorder
from evtui.trace.feed import Feed
from evtui.ui.app import Debugger
from tests.support.model import chunks_of, launch
from tests.support.screen import until

NEVER_S = 3600


class Finished(Feed):
    def __init__(self, launch):
        self.launch, self._chunks = launch, iter(chunks_of(launch))

    def read(self):
        return next(self._chunks)


@pytest.fixture(autouse=True)
def pilot_waits_for_held_keys(monkeypatch):
    """Textual's pilot does not know that the debugger may still be holding a key."""
    press = Pilot.press

    async def press_and_wait(pilot, *keys):
        await press(pilot, *keys)
        await until(lambda: not (pilot.app.is_running and pilot.app.input_queue.is_busy))

    monkeypatch.setattr(Pilot, "press", press_and_wait)


@pytest.fixture
def debugger(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    @asynccontextmanager
    async def opened(
        code, host="node", size=(80, 24), whole=True, works_ahead=False, measures=True, **limits
    ):
        """Working ahead, on values and on other orders, starts two more processes."""
        if not works_ahead:
            monkeypatch.setattr("evtui.ui.shell.WARM_UP_EVERY_S", NEVER_S)
            monkeypatch.setattr("evtui.ui.controllers.exploring.CHECK_EVERY_S", NEVER_S)
        measurements = Measurements(goes_on_from=0 if measures else None)
        chosen = launch(code, host, **limits)._replace(measurements=measurements)
        with (Finished if whole else start_recorder)(chosen) as feed:
            session = Session(feed, Document(feed.launch))
            while whole and not session.trace.ending:
                session.cursor.replay.add(feed.read())
            with closing(session):
                async with Debugger(session).run_test(size=size) as pilot:
                    yield pilot

    return opened
