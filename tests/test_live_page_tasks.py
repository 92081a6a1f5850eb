"""The tasks and frames of a live page, against Chromium's own tracing of the same run."""

import json
from bisect import bisect_right
from itertools import groupby

import pytest

from evtui.live.browser.run import BrowserRun
from evtui.trace.kinds import Stage
from tests.support.live_page import record_page

PAGE = """<button id=b>b</button><div id=d style="transition: opacity 30ms">d</div>
<dialog id=g></dialog>
<script>
let count = 0;
const say = () => { console.timeStamp(`line ${count}`); console.log(count++) };
const both = () => { say(); queueMicrotask(say) };
both();
for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
  b.addEventListener(type, both);
b.addEventListener('click', () => setTimeout(begin, 50));
function begin() {
  setTimeout(both); setTimeout(both); setTimeout(both, 20);
  requestAnimationFrame(both); requestAnimationFrame(() => { both(); requestAnimationFrame(both) });
  requestIdleCallback(both);
  scheduler.postTask(both).then(both);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = both; port2.postMessage(1); port2.postMessage(2);
  onmessage = both; postMessage(1);
  fetch('page.html').then(async (response) => { both(); await response.text(); both() });
  const old = new XMLHttpRequest(); old.open('GET', 'page.html'); old.send();
  old.onload = old.onloadend = both;
  indexedDB.open('a').onsuccess = both;
  new ResizeObserver(both).observe(d);
  for (const each of [b, d]) new IntersectionObserver(both).observe(each);
  g.onclose = both; g.show(); g.close();
  d.ontransitionend = both; d.style.opacity = 0;
}
</script>
<!-- click: #b -->"""
CATEGORIES = ["devtools.timeline", "disabled-by-default-devtools.timeline"]


@pytest.fixture
def traced(monkeypatch, tmp_path):
    record, found = BrowserRun._record, []

    async def with_tracing(self, browser, *rest):
        end, endings = self._end, []
        self._end = lambda *ending: endings.append(ending)
        await browser.start_tracing(categories=CATEGORIES)
        await record(self, browser, *rest)
        found.extend(json.loads(await browser.stop_tracing())["traceEvents"])
        self._end = end
        end(*endings[0])

    monkeypatch.setattr(BrowserRun, "_record", with_tracing)
    return record_page(PAGE, tmp_path), found


def grouped(keys):
    return [len(list(same)) for _, same in groupby(keys)]


def test_tasks_and_frames_are_chromiums(traced):
    replay, events = traced
    lines = sorted((e for e in events if e["name"] == "TimeStamp"), key=lambda e: e["ts"])
    own = [e for e in events if (e["pid"], e["tid"]) == (lines[0]["pid"], lines[0]["tid"])]
    starts = sorted(e["ts"] for e in own if e["name"] == "RunTask")
    tasks = [bisect_right(starts, line["ts"]) for line in lines]
    frames = {bisect_right(starts, e["ts"]) for e in own if e["name"] == "PrePaint"}
    phases = [replay.phase_at(step - 1) for step in replay.trace.writes["step"]]
    assert len(phases) == len(lines) > 40
    assert grouped(phase.iteration for phase in phases) == grouped(tasks)
    is_input = [
        phase.iteration <= phases[11].iteration for phase in phases
    ]  # Finding its target lays out.
    for phase, task, skips in zip(phases, tasks, is_input, strict=True):
        assert skips or (phase.stage is Stage.RENDER) == (task in frames)
