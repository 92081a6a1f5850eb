"""Remakes docs/stepping.svg from the debugger's own screens: `python -m tests.readme_animation`."""

import asyncio
from pathlib import Path

from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.exports.screen import drawn, picture
from evtui.launch import Launch
from evtui.model.schedules import Measurements
from evtui.recorders import start_recorder
from evtui.trace.schema import Source
from evtui.ui.app import Debugger
from evtui.ui.palette import DARK
from evtui.ui.widgets.canvas import Canvas
from tests.support.screen import until

OUTPUT = Path(__file__).parents[1] / "docs/stepping.svg"
SIZE, SECONDS_EACH = (110, 33), 1.8
PROGRAM = """\
setTimeout(function ring() {
  console.log('timer');
}, 10);

Promise.resolve().then(function kept() {
  console.log('promise');
});

process.nextTick(function soon() {
  console.log('tick');
});

console.log('script');
"""


async def animation():
    unmeasured = Measurements(goes_on_from=None)  # A busy machine must not change the clock.
    launch = Launch(Source("order.js", PROGRAM), "/order.js", measurements=unmeasured)
    with start_recorder(launch) as feed:
        session = Session(feed, Document(launch))
        while not session.trace.ending:
            session.cursor.replay.add(feed.read())
        async with Debugger(session).run_test(size=SIZE) as pilot:
            canvases, screens = pilot.app.screen.query(Canvas), []
            while True:
                screens.append(drawn({each: each.region for each in canvases if each.region}))
                if session.cursor.is_at_end:
                    return picture(screens, DARK, "Stepping through a program", SECONDS_EACH)
                await pilot.press("s")
                await until(lambda: not pilot.app.input_queue.is_busy)


if __name__ == "__main__":
    OUTPUT.write_text(f"{asyncio.run(animation())}\n", encoding="utf-8")
