"""Why a line never ran: the verdicts against what really ran, and the answers as users get them."""

import json
import re
from collections import Counter

import pytest

from evtui.analysis.history import History
from evtui.analysis.obstacles import Doubt
from evtui.analysis.why_not import why_not
from evtui.errors import Reason
from evtui.wording.why_not import answer_rows
from tests.conftest import as_file, node_command, thorough
from tests.support.dead_code import generate
from tests.support.live import interrupted, record_live
from tests.support.model import evtui, printed, record


@pytest.fixture(params=["model", "live"])
def recorded(request, tmp_path):
    if request.param == "model":
        return lambda code: record(as_file(code, tmp_path))
    return lambda code: record_live(code, tmp_path)


def answer(replay, line=None):
    """For the line that has `// ?`, unless one is given."""
    source = replay.trace.sources[0]
    line = line or source.text.partition("// ?")[0].count("\n") + 1
    verdicts = why_not([History(replay)], source, line)
    rows = [row for each in verdicts for row in answer_rows(each, line, len(verdicts) == 1)]
    assert all(row.step is None or 0 <= row.step < len(replay) for row in rows)
    return " ← ".join(row.text for row in rows)


def says(text, *parts):
    assert re.search(".*".join(map(re.escape, parts)), text), text


@pytest.mark.parametrize("seed", [*range(4), *thorough(*range(4, 60))])
def test_every_verdict_agrees_with_what_ran(recorded, seed):
    code, marked = generate(seed)
    replay = recorded(code)
    history, source = History(replay), replay.trace.sources[0]
    ran, told = set(map(int, json.loads(printed(replay)))), Counter()
    for line, (before, stop) in marked.items():
        (verdict,) = why_not([history], source, line)
        told[verdict.never_ran] += 1
        if verdict.doubt:
            assert verdict.doubt is Doubt.FOLDED and "200000" in code
            continue
        assert verdict.never_ran == (line not in ran), line
        assert verdict.obstacles or not verdict.never_ran or "200000" in code, line
        is_undisturbed = replay.trace.ending.reason is Reason.FINISHED and "200000" not in code
        if stop and before in ran and is_undisturbed:
            assert stop in [each.stop for each in verdict.obstacles], answer(replay, line)
    assert told[False] and (told[True] or "200000" in code)


EMITTER = "const { EventEmitter, once } = require('events'), bus = new EventEmitter()\n"
CASES = {
    "cleared": (
        "const t = setTimeout(() => console.log(1)) // ?\nconst id = () => t\nclearTimeout(id())",
        ["The statement", "ran once", "The function at line 1 never ran", "cleared at line 3"],
    ),
    "unreferenced": (
        "const t = setTimeout(() => {\n  console.log(1) // ?\n}, 9000)\nt.unref()",
        ["Line 2 never ran in this run", "unreferenced at line 4"],
    ),
    "a promise, to its root": (
        "let open\nconst gate = new Promise((r) => { open = r })\nfunction start() { open() }\n"
        "async function inner() { await gate }\nconst all = Promise.all([1, inner()])\n"
        "all.then(() => 1)\n  .then(() => console.log(1)) // ?",
        [
            *("made at line 6, waits for another", "made at line 5, combines others"),
            *("paused at the await at line 4", "made at line 2 never settled"),
            *("line 3 could have settled it", "no other recorded statement names ‘start’"),
        ],
    ),
    "a resolve that only other calls reached": (
        "const get = (ok) => new Promise((resolve) => {\n  if (ok) resolve()\n})\n"
        "get(true).then(() => get(true)); get(false).then(() => 1) // ?",
        ["line 2 settles others, but this promise's executor did not reach it"],
    ),
    "a deadlock": (
        "const a = (async () => { await 0; await b })()\n"
        "const b = (async () => { await a\n  console.log(1) })() // ?",
        ["await at line 2 never resumed", "await at line 1", "they wait for one another"],
    ),
    "a statement that began": (
        "(async () => {\n  console.log(await new Promise(() => {})) // ?\n})()",
        ["Line 2 began once", "did not finish", "never uses `resolve`"],
    ),
    "a late listener": (
        f"{EMITTER}bus.emit('ready')\n;(async () => {{\n"
        f"  await once(bus, 'ready')\n  1 // ?\n}})()",
        ["listener for ‘ready’ was added at line 4", "emitted already, at line 2"],
    ),
    "a stream that had ended": (
        "const s = require('fs').createReadStream(__filename).resume()\n"
        "s.on('close', () => s.on('end', () => console.log(1))) // ?",
        ["‘end’ had been emitted already"],
    ),
    "a signal that was aborted": (
        "const c = new AbortController()\nc.abort()\n"
        "c.signal.addEventListener('abort', () => console.log(1)) // ?",
        ["‘abort’ had been emitted already"],
    ),
    "a removed listener": (
        f"{EMITTER}bus.once('x', () => console.log(1)) // ?\n"
        "bus.removeAllListeners()\nbus.emit('x')",
        ["removed at line 3", "emitted after that, at line 4"],
    ),
    "removing another function": (
        f"{EMITTER}const f = () => 1 // ?\nbus.on('x', f).on('x', f)\n"
        "bus.off('x', f).off('x', () => 1)",
        ["(the last of 2 times) ← no ‘x’ reached it"],
    ),
    "an earlier listener that threw": (
        f"{EMITTER}bus.on('x', () => {{ throw 1 }})\nbus.on('x', () => 2) // ?\n"
        "try { bus.emit('x') } catch {}",
        ["emitted at line 4, but did not get as far"],
    ),
    "a rejection": (
        "const show = () => 1 // ?\nPromise.resolve().then(() => {\n  throw new Error('no')\n})\n"
        "  .then(() => 1).then(show).catch(() => {})",
        ["a rejection skips `then`", "rejection began at line 3"],
    ),
    "a second handler": (
        "Promise.resolve().then(() => 1,\n  () => 2) // ?",
        ["no error to catch"],
    ),
    "a rejected await": (
        "async function f() { await 0\n  throw 1 }\nasync function g() { await f() }\n"
        "(async () => { await g()\n  2 })().catch(() => {}) // ?",
        ["await at line 4 threw", "rejection began at line 2"],
    ),
    "a condition that threw": (
        "const f = () => { throw 1 }\ntry {\n  if (f()) 1 // ?\n} catch {}",
        ["line 3 threw an error first", "came from line 1"],
    ),
    "a condition that caught its own error": (
        "function f() { try { null.x } catch {} }\nif (f()) 1 // ?",
        ["never ran in this run. ← the `if` at line 2 ran once"],
    ),
    "an error after a call had returned": (
        "const f = () => null\ntry {\n  f().x\n  1 // ?\n} catch {}",
        ["line 3 threw", "the last statement to begin before that error was line 1"],
    ),
    "parameters that threw": (
        "const f = ({ a }) => a // ?\ntry { f() } catch {}",
        ["or else it was called, and its parameters threw"],
    ),
    "a rejection from Node": (
        "require('fs/promises').readFile('/no/such')\n  .then(() => 1) // ?\n  .catch(() => {})",
        ["a rejection skips `then` ← the rejection", "line 1"],
    ),
    "a return through finally": (
        "(() => {\n  try { return } finally { 1 }\n  2 // ?\n})()",
        ["returned first, at line 2"],
    ),
    "an exit": (
        "require('fs').readFile(__filename, () => 1) // ?\n"
        "process.on('exit', () => 2)\nprocess.exit()",
        ["still waiting", "process.exit() at line 3 ended the process first"],
    ),
    "a crash": (
        "setImmediate(() => 1) // ?\nnull.x",
        ["still waiting", "uncaught error at line 2 ended the process first: TypeError"],
    ),
    "an unhandled rejection": (
        "setTimeout(() => 1, 500) // ?\nPromise.reject(new Error('no'))",
        ["unhandled rejection at line 2"],
    ),
    "an only caller": (
        "function a() {\n  1 // ?\n}\nfunction b() { a() }\nif (!a) b()",
        ["‘a’ is used at line 4", "‘b’ is used at line 5", "condition was never true"],
    ),
    "a line that ran": (
        "for (const n of [1, 2]) setTimeout(() => {\n  n // ?\n})",
        ["Line 2 ran twice; the first was at", "the main script set"],
    ),
    "folded steps": (
        "function f(i) {\n  if (i === 999999)\n    i // ?\n}\nfor (let i = 0; i < 1e6; i++) f(i)",
        ["evtui cannot tell whether line 3 ran", "folded"],
    ),
    "a busy wait hides nothing else": (
        "const t = Date.now()\nwhile (Date.now() - t < 9) {}\nfunction f() {\n  1 // ?\n}",
        ["Line 4 never ran"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_answer(recorded, name):
    code, parts = CASES[name]
    says(answer(recorded(code)), *parts)


def test_a_handler_whose_parameters_threw_was_not_skipped(recorded):
    said = answer(recorded("Promise.resolve().then(({ a }) => a).catch(() => {}) // ?"))
    assert "it was called" in said and "skips" not in said


PAGE = """<div id="outer"><button id="b" onclick="if (!event) console.log('é')">é</button></div>
<script>
outer.addEventListener('click', () => console.log('outer'))
b.addEventListener('click', (event) => event.stopPropagation())
b.onkeyup = () => console.log('replaced')
b.onkeyup = () => console.log('key')
b.click()
b.addEventListener('click', () => console.log('late'))
cancelAnimationFrame(requestAnimationFrame(() => console.log('frame')))
onload = () => document.addEventListener('DOMContentLoaded', () => console.log('ready'))
</script>"""


@pytest.mark.parametrize(
    ("line", "part"),
    [
        (1, "the `if` at line 1 ran once"),
        (3, "another listener at line 4 stopped the ‘click’ event"),
        (5, "removed at line 6"),
        (6, "no ‘keyup’ reached it"),
        (8, "‘click’ had been emitted already, at line 7"),
        (9, "cleared at line 9"),
        (10, "‘DOMContentLoaded’ had been emitted already"),
    ],
)
def test_in_a_page(tmp_path, line, part):
    says(answer(record(as_file(PAGE, tmp_path), "browser"), line), part)


def test_a_run_cut_at_a_limit_gives_no_verdict():
    code = "setTimeout(() => 1) // ?\nconst spin = () => process.nextTick(spin)\nspin()"
    said = answer(record(code, callbacks=2000))
    says(said, "had not run when the recording ended", "it was starved: ‘spin’ (line 2)")
    assert "never ran" not in said


def test_an_interrupted_run_gives_no_verdict(tmp_path):
    code = "setTimeout(() => 1, 60000) // ?\nconsole.log('up')"
    says(answer(interrupted(code, tmp_path, "up")), "had not run", "SIGINT", "still waiting")


def test_a_trimmed_run_gives_no_verdict(tmp_path):
    node_command(24)
    code = "(() => {\n  1\n})()\nlet n = 0\nconst go = () => ++n < 30000 && setImmediate(go)\ngo()"
    done = evtui("why", as_file(code, tmp_path), "--live", "--limit", "trace=1", "--line", 2)
    says(done.stdout, "evtui cannot tell whether line 2 ran", "what was kept")


def test_code_that_a_live_run_missed_gives_no_verdict(tmp_path):
    code = "function f() {\n  1 // ?\n}\neval('0')"
    says(answer(record_live(code, tmp_path)), "cannot tell", "code made from text")


def test_a_command_with_a_child_and_its_recording(tmp_path):
    node = node_command(24)
    (tmp_path / "lib.js").write_text("exports.a = () => {\n  1\n}\nexports.b = () => {\n  2\n}")
    (tmp_path / "child.js").write_text("require('./lib.js').a()")
    (tmp_path / "main.js").write_text(
        "require('./lib.js')\nrequire('child_process').fork('child.js')"
    )
    command = "--live", "--", node, "main.js"
    says(evtui("why", "--line", "lib.js:2", *command, cwd=tmp_path).stdout, "lib.js:2 ran")
    says(evtui("why", "--line", "2", *command, cwd=tmp_path).stderr, "say which file", "lib.js")
    evtui("record", "-o", "run.evtrace", *command, cwd=tmp_path)
    done = evtui("why", "run.evtrace", "--line", "lib.js:5", cwd=tmp_path)
    says(done.stdout, "lib.js:5 never ran in this run")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--line", "2"], 0, "Line 2 never ran in this run.\n  ← the `if` at line 1"),
        (["--line", "3"], 2, "Line 3 has no statement"),
        (["--line", "9"], 2, "has 3 lines, so it has no line 9"),
        (["--line", "0"], 2, "is not N or FILE:N"),
        (["--line", "other.js:1"], 125, "did not load it"),
        (["text", "--line", "1"], 2, "takes no TEXT"),
    ],
)
def test_the_command(tmp_path, words, status, said):
    done = evtui("why", as_file("if (!1)\n  console.log(1)\n// The end.\n", tmp_path), *words)
    assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done


def test_watching_listeners_changes_nothing_that_a_live_program_sees(tmp_path, real_node):
    code = """const E = require('events'), e = new E(), p = E.prototype
console.log(p.on === p.addListener, p.off === p.removeListener)
console.log(p.on.name, p.on.length, Object.keys(p))
const deep = (n) => (n ? deep(n - 1) : e.emit('x', 1))
e.on('x', () => console.log(new Error().stack.replace(/\\(?\\/.*\\//g, ''), e))
deep(20)
const holder = { get e() { console.log('read'); return e } }
holder.e.emit('y')
const target = new EventTarget()
for (const bad of [() => e.on('x', 1), () => ({}).emit('x'), () => target.dispatchEvent(1)])
  try { bad() } catch (error) { console.log(error.message, error.stack.split('\\n').length) }"""
    assert printed(record_live(code, tmp_path)) == real_node(code)["stdout"]


def test_the_programs_own_rejection_is_not_put_down_to_node(recorded):
    code = "Promise.reject(1).then((x) => x)\n.then(() => {\nf() // ?\n}).catch(() => {})"
    assert "Node or a package" not in answer(recorded(code))


def test_a_combinator_is_not_said_to_have_been_rejected_from_the_start():
    code = """Promise.reject(1).catch(() => {})
    Promise.all([Promise.reject(2)]).then(() => {
      f() // ?
    }).catch(() => {})"""
    says(answer(record(code)), "comes from a promise that was rejected before")


def test_a_promise_that_was_pending_is_not_said_to_have_been_rejected_already(recorded):
    code = """async function load() { await new Promise((r) => setTimeout(r, 5)); throw 1 }
    (async () => { await load().finally(() => {})
      console.log('loaded') // ?
    })().catch(() => {}); Promise.reject(1).catch(() => {})"""
    text = answer(recorded(code))
    assert "its promise was rejected" in text and "before it was waited for" not in text


def test_a_rejection_through_a_combinator_begins_at_its_throw(recorded):
    code = """async function load() { throw new Error('bad') }
    (async () => { await Promise.all([load()])
      console.log('done') // ?
    })().catch(() => {})"""
    says(answer(recorded(code)), "the rejection began at line 1")


def test_a_second_handler_takes_the_place_of_the_first(recorded):
    code = """new Promise((_, reject) => setTimeout(() => reject('no'))).then(
      () => console.log('ok'), // ?
      () => console.log('failed'))"""
    says(answer(recorded(code)), "a rejection skips `then`", "began at line 1")
