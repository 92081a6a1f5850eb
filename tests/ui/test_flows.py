"""Following one request through the debugger."""

from contextlib import asynccontextmanager

from evtui.debugger.document import Document
from evtui.debugger.session import Session
from evtui.launch import Live
from evtui.recorders import start_recorder
from evtui.ui.app import Debugger
from tests.conftest import node_command
from tests.support.model import launch
from tests.support.screen import sees, shown

# Neither request goes on until both have arrived.
SERVER = """let arrived = 0; const both = Promise.withResolvers();
const server = require('http').createServer(async function pay(request, response) {
  const who = 'AB'[arrived++];
  if (arrived === 2) both.resolve();
  await both.promise;
  console.log('paid', who);
  response.end();
}).listen(0, '127.0.0.1', () => {
  const ask = () => fetch(`http://127.0.0.1:${server.address().port}/pay?a`, { method: 'POST' });
  Promise.all([ask(), ask()]).then(() => server.close());
});
"""


@asynccontextmanager
async def debugging(folder, flow=None):
    (folder / "app.js").write_text(SERVER)
    node = Live(node_command(24), is_headless=True)
    with start_recorder(launch(folder / "app.js")._replace(live=node)) as feed:
        app = Debugger(Session(feed, Document(feed.launch)), flow=flow)
        async with app.run_test(size=(120, 40)) as pilot:
            yield pilot


async def test_one_of_two_interleaved_requests_is_followed(tmp_path):
    async with debugging(tmp_path) as pilot:
        cursor = pilot.app.session.cursor
        await pilot.press("end")
        await sees(pilot, "Header", "ended")
        await pilot.press("home", "g")
        await sees(pilot, "#flows", "POST /pay #2")
        await pilot.press("down", "down", "enter")
        await sees(pilot, "Header", "POST /pay #2")
        lines = []
        while "no later step" not in shown(pilot, "Sentence"):
            if cursor.moment.depth:
                lines.append(cursor.moment.site.line)
                assert "in POST /pay #2" in shown(pilot, "#stack")
            await pilot.press("s")
        assert list(dict.fromkeys(lines)) == [3, 4, 5, 6, 7] and lines.count(6) == 1
        rows = pilot.app.query_one("#console").content(40)
        assert {row[0][0].strip(): "faded" in row[0][1] for row in rows} == {
            "paid A": True,
            "paid B": False,
        }
        await pilot.press("l")
        await sees(pilot, "#timeline", "flow █")
        await pilot.press("G")
        assert "POST" not in shown(pilot, "Header")


async def test_the_debugger_starts_at_the_flow_that_is_named(tmp_path):
    async with debugging(tmp_path, "pay #2") as pilot:
        await sees(pilot, "#stack", "in POST /pay #2")
    async with debugging(tmp_path, "refund") as pilot:
        await sees(pilot, "Sentence", "this run has POST /pay")
