"""Values at any step, judged by real Node's inspector."""

import json
import threading
from pathlib import Path

import pytest

from evtui.debugger.inspector import Inspector
from evtui.source.expressions import only_reads
from evtui.trace.kinds import StepKind
from tests.support.model import launch, moments, printed, record

PROGRAMS = Path(__file__).with_name("programs")
SAMPLED = """
    var-and-let-in-timer-loops concurrency-limit debounce-and-throttle generators-two-way
    class-fields-and-private destructuring-defaults await-sleep-in-loops
    interval-clears-itself labels-and-braceless-bodies switch-fallthrough
    generator-coroutine-runner async-calls-async
""".split()  # noqa: SIM905
IMPLICIT = ("__filename", "__dirname", "arguments")
# Stops where it is told to, and prints each variable in scope that holds a primitive or an array.
ORACLE = """
const session = new (require('inspector').Session)();
const [file, places] = %s, stops = [], ids = {};
let got;
const post = (method, given) => (session.post(method, given, (_, r) => (got = r)), got);
session.connect();
post('Debugger.enable');
for (const [line, column] of places) {
  const place = { url: `file://${file}`, lineNumber: line - 1, columnNumber: column };
  ids[post('Debugger.setBreakpointByUrl', place).breakpointId] = line;
}
session.on('Debugger.paused', ({ params }) => {
  const values = {};
  for (const scope of params.callFrames[0].scopeChain.slice(0, -1).reverse()) {
    const { objectId } = scope.object;
    const own = post('Runtime.getProperties', { objectId, generatePreview: true });
    for (const { name, value } of own.result) {
      if (!value || value.type === 'undefined' || value.type === 'symbol') delete values[name];
      else if (value.subtype === 'array') values[name] = value.preview.properties.length;
      else if (value.objectId) delete values[name];
      else values[name] = value.unserializableValue ?? JSON.stringify(value.value);
    }
  }
  stops.push([ids[params.hitBreakpoints[0]], values]);
});
console.log = () => {};
process.on('exit', () => require('fs').writeSync(1, JSON.stringify(stops)));
require(file);
"""


class Looker:
    def __init__(self, code, host="node"):
        self.replay, self._answered = record(code, host), threading.Event()
        self._inspector = Inspector(launch(code, host), self.replay.trace, self._answered.set)

    def rows(self, step, frame=0, opened=(), watches=()):
        while True:
            self._answered.clear()
            rows = self._inspector.values(step, frame, tuple(opened), tuple(watches))
            if rows is not None and all(row.kind != "deferred" for row in rows):
                return rows
            assert self._answered.wait(30)

    def at_line(self, line, **options):
        steps = moments(self.replay)
        stops = [m.step for m in steps if m.kind is StepKind.STATEMENT and m.site.line == line]
        return [{row.name: row.text for row in self.rows(step, **options)} for step in stops]


@pytest.mark.parametrize("name", SAMPLED)
def test_values_agree_with_nodes_inspector(real_node, name):
    path = PROGRAMS / f"{name}.js"
    looker, lines = Looker(path), path.read_text("utf-8").split("\n")
    stops = [
        m
        for m in moments(looker.replay)
        if m.kind is StepKind.STATEMENT
        and lines[m.site.line - 1][m.site.column :].startswith("console.log(")
        and lines[m.site.line - 1].count("console.log(") == 1
        and "await" not in lines[m.site.line - 1]
    ]
    places = sorted({(m.site.line, m.site.column) for m in stops})
    theirs = json.loads(real_node(ORACLE % json.dumps([str(path), places]))["stdout"])
    assert [line for line, _ in theirs] == [m.site.line for m in stops]
    compared = 0
    for moment, (_, expected) in zip(stops, theirs, strict=True):
        expected = {name: value for name, value in expected.items() if name not in IMPLICIT}
        opened = [name for name, value in expected.items() if isinstance(value, int)]
        rows = looker.rows(moment.step, opened=opened)
        ours = {row.name: row.text for row in rows if not row.depth}
        ours |= {name: sum(row.path.startswith(f"{name}\0") for row in rows) for name in opened}
        assert {name: ours.get(name) for name in expected} == expected
        compared += len(expected)
    assert compared


def test_a_change_through_an_alias_shows_only_after_it():
    code = "const box = { list: [] }, alias = box.list\nfor (const n of [1, 2])\n  alias.push(n)"
    seen = Looker(code).at_line(3, opened=["box"])
    assert [(each["n"], each["list"]) for each in seen] == [("1", "[]"), ("2", "[1]")]


def test_a_caller_has_its_own_values_even_after_an_await():
    code = "const f = (x) =>\n  x\n;(async (x) => f(await x + 1))(1)"
    assert [Looker(code).at_line(2, frame=n)[0]["x"] for n in (0, 1)] == ["2", "1"]


def test_looking_runs_no_getter_or_trap_and_a_watch_changes_no_other_step():
    code = """let n = 0
    const o = { get next() { return ++n } }, p = new Proxy({}, { ownKeys: () => [`${++n}`] })
    for (const _ of [1, 2])
      console.log(n)"""
    looker = Looker(code)
    seen = looker.at_line(4, opened=["o", "p"], watches=["o.next", "n + 0"])
    assert [(each["n"], each["o.next"], each["n + 0"]) for each in seen] == [("0", "1", "0")] * 2
    assert printed(looker.replay) == "0\n0\n"


def test_a_pages_scripts_share_their_top_level(tmp_path):
    page = "<p id=a></p><script>let x = 1</script><script>\nleak = a; const y = 2\nx++</script>"
    (tmp_path / "a.html").write_text(page)
    (seen,) = Looker(tmp_path / "a.html", "browser").at_line(3)
    assert (seen["x"], seen["y"], seen["leak"]) == ("1", "2", '<p id="a">')


@pytest.mark.parametrize(
    ("code", "is_reading"),
    [("a.b[0] > 1", True), ("a.some((x) => x.includes('b'))", True)]
    + [(code, False) for code in ("i++", "a.pop()", "a.map(f)", "delete a.b", "Date.now()")],
)
def test_what_counts_as_only_reading(code, is_reading):
    assert only_reads(code) is is_reading


def test_values_after_heavy_work_are_those_that_the_run_had():
    code = """const began = performance.now()
    Array.from({length: 3e4}, (_, i) => (i * 7919) % 10007).sort();
    /(a+)+$/.test('a'.repeat(22) + '!')
    const took = performance.now() - began
    console.log(took)"""
    replay, answered = record(code), threading.Event()
    inspector = Inspector(launch(code), replay.trace, answered.set)
    question = replay.trace.writes["step"][0] - 1, 0, (), ("took",)
    while (rows := inspector.values(*question)) is None:
        answered.wait()
    inspector.close()
    assert replay.trace.measured().known and f"{rows[-1].text}\n" == printed(replay)
