"""What calls and promises do: a moment and a sentence for each."""

import pytest

from evtui.debugger.cursor import Cursor
from evtui.debugger.moves import Stride
from evtui.trace.kinds import StepKind
from evtui.trace.snapshot import snapshots
from evtui.wording.steps import narrate
from tests.support.live import record_live
from tests.support.model import moments, printed, record

TIMED = """const ok = (v, ms) => new Promise((r) => setTimeout(r, ms, v));
const no = (v, ms) => new Promise((_, j) => setTimeout(j, ms, v));
"""
GENERATOR = "async function* g() { yield 7 } (async () => { for await (const x of g()); })()"


def sentences(replay):
    return [narrate(moment) for moment in moments(replay)]


def assert_said_in_order(replay, wanted):
    """Each at a step of its own."""
    said = sentences(replay)
    rest = iter(said)
    for text in wanted:
        assert any(text in each for each in rest), (text, said)


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("function add(a, b) { return a + b } add(1, add(2, 3))", ["‘add’ returns 5", "returns 6"]),
        ("const f = () => [1, 'a', {}, [2]]; f()", ['‘f’ returns [1, "a", {…}, Array(1)]']),
        (
            "async function f() { await 1; await new Promise(setImmediate); return 2 } f()",
            ["settled already", "will be queued once", "‘f’ returns 2, which fulfils its promise"],
        ),
        (
            "async function f() { throw Error('no') } f().catch(function c() {})",
            ["‘f’ throws Error: no, which rejects its promise; nothing handles it yet", "‘c’ runs"],
        ),
        (
            "new Promise((res, rej) => { res(1), rej(2), res(3); throw 4 })",
            ["fulfilled with 1", "reject() is ignored", "resolve() is ignored", "error is lost"],
        ),
        (
            "async function f() { return Promise.resolve(1) } f()",
            ["‘f’ returns a promise, so its promise stays pending", "promise of ‘f’ is fulfilled"],
        ),
        (
            "async function f() { return { then(r) { setTimeout(r, 5, 1) } } } f()",
            ["returns a thenable", "The promise of ‘f’ is fulfilled with 1"],
        ),
        (
            "const { promise, resolve } = Promise.withResolvers();"
            "promise.then(function a() {}); promise.then(function b() {}); resolve(); 0",
            ["is fulfilled, so ‘a’ and 1 more joined the microtask queue"],
        ),
        (
            "(async () => { try { await Promise.reject(1) } catch {} })()",
            ["‘async IIFE’ resumes: what it awaited was rejected"],
        ),
        (GENERATOR, ["yield first awaits its value", "hidden in its yield", "‘g’ yields 7"]),
        (
            "async function* a() {} async function* b() { yield* a() } b().next()",
            ["‘b’ pauses: yield* waits for the inner iterator's answer"],
        ),
        (
            TIMED + "Promise.all([ok(1, 10), ok(2, 30)])",
            [
                "all: 0 of 2",
                "all: 1 of 2 fulfilled; it waits for every one",
                "fulfilled with [1, 2]",
            ],
        ),
        (
            TIMED + "Promise.all([ok(1, 30), no(2, 10)]).catch(() => {})",
            ["stops at the first rejection, so it is rejected with 2", "this value is ignored"],
        ),
        (
            TIMED + "Promise.any([no(1, 10), no(2, 30)]).catch(() => {})",
            ["any: 1 of 2 rejected", "any: 2 of 2 rejected, so it is rejected"],
        ),
        (
            TIMED + "Promise.race([ok(1, 10), no(2, 30)])",
            ["first to settle, so it is fulfilled with 1", "this rejection is ignored"],
        ),
        (TIMED + "Promise.allSettled([no(1, 10), ok(2, 30)])", ["allSettled: 1 of 2 settled"]),
        ("Promise.race([]); 0", ["pending for ever"]),
        (
            "new Promise(() => console.log(1)); [1].forEach((x) => x); setTimeout(() => 1 + 1)",
            ["‘promise executor’ was called", "‘forEach callback’", "The timer ‘1 + 1’ runs"],
        ),
        ("function outer() { return () => 1 } outer()()", ["‘made by outer’ returns 1"]),
    ],
)
def test_each_has_its_moment(code, wanted):
    assert_said_in_order(record(code), wanted)


@pytest.mark.parametrize(
    ("code", "untrue"),
    [
        ("function f() { try { return 1 } finally { return 2 } } f()", "returns 1"),
        ("const p = Promise.resolve().then(() => p); p.catch(() => {})", "throws"),
        ("Promise.resolve(1).then(2)", "callback"),
        ("function* g() { yield 1; yield 2 } for (const x of g());", "was called"),
    ],
)
def test_what_did_not_happen_is_not_said(code, untrue):
    said = [each for each in sentences(record(code)) if "no callback can" not in each]
    assert not any(untrue in each for each in said if "callbacks" not in each), said


@pytest.mark.parametrize("rule", ["0 counts as 1", "it is drawn first"])
def test_a_rule_of_the_timers_is_said_once(rule):
    code = "setTimeout(() => { setTimeout(() => {}, 9) }, 9);\n" + "setTimeout(() => {}, 0);\n" * 3
    assert sum(rule in each for each in sentences(record(code))) == 1
    assert not any(rule in each for each in sentences(record(code, "browser")))


def test_the_shortest_delay_is_told_after_a_last_statement():
    assert_said_in_order(record("setTimeout(() => {}, 0)"), ["0 counts as 1"])


def test_node_10_begins_with_its_timers():
    said = sentences(record("setTimeout(() => {}, 9)", "node10"))
    assert not any("drawn first" in each for each in said)


def test_showing_a_value_runs_none_of_its_code():
    code = """const trap = new Proxy({}, new Proxy({}, { get: (_, name) => console.log(name) }));
    const all = [trap, Object.defineProperty([], 0, { get: () => console.log('getter') }),
      { get constructor() { console.log('constructor') } }, Object.create(trap)];
    function same(x) { return x }
    all.forEach(same); same(all); console.log('end')"""
    assert printed(record(code)) == "end\n"


@pytest.mark.parametrize("body", ["return missing", "return missing.x", "return null.x"])
def test_an_error_in_a_return_is_where_node_puts_it(body, real_node):
    place = "e.stack.match(/:\\d+:\\d+/)[0]"
    code = f"function f() {{ {body} }} try {{ f() }} catch (e) {{ console.log({place}) }}"
    assert printed(record(code)) == real_node(code)["stdout"]


def test_only_the_first_of_a_run_get_steps():
    replay = record("function f() { return 1 } for (let i = 0; i < 2500; i++) f()")
    assert replay.trace.steps["kind"].count(StepKind.HAPPENING) == 2000


def test_a_saved_run_holds_no_result():
    replay = record("const f = () => 'sec' + 'ret'; f(); Promise.resolve().then(f)")
    assert any("secret" in each for each in sentences(replay))
    saved = snapshots([replay], keeps_values=False)[0]
    assert "secret" not in saved.trace.text.decode("utf-16-le")
    assert "‘f’ returns a value." in sentences(saved)


def test_over_and_breakpoints_go_by_whole_statements():
    cursor = Cursor(record("const f = async () => 1;\nf(), f();\nf();\n"))
    cursor.breakpoints.toggle_line((0, 2))
    cursor.move(Stride.CONTINUE)
    cursor.move(Stride.OVER)
    assert (cursor.moment.kind, cursor.moment.site.line) == (StepKind.STATEMENT, 3)
    cursor.move(Stride.CONTINUE, backwards=True)
    assert (cursor.moment.kind, cursor.moment.site.line) == (StepKind.STATEMENT, 2)


def test_a_live_run_tells_of_pauses_and_settlements(tmp_path):
    program = tmp_path / "a.js"
    program.write_text(
        "async function f() { await new Promise((r) => setTimeout(() => r(1), 5)); 0 }\nf();\n"
        "Promise.reject(1).catch(() => {});\n0"
    )
    wanted = ["‘f’ pauses", "from line 3 is rejected", "from line 1 is fulfilled, so ‘resume f’"]
    assert_said_in_order(record_live(program, tmp_path), wanted)
