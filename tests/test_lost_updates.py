"""A call reads, awaits, and writes over what another call wrote."""

import pytest

from tests.support.live import FINDING_PROGRAMS, found_in, record_live
from tests.support.model import printed, record

PRELUDE = """const pause = () => new Promise((resolve) => setTimeout(resolve, 1))
let n = 0, list = [], queue = Promise.resolve(), calls = 0
const box = { n: 0, inner: { n: 0 } }, boxes = { a: { n: 0 }, b: { n: 0 } }, ids = { n: 'n' }
const hidden = { get n() { return ++calls }, set n(value) {} }
const proxy = new Proxy({ n: 0 }, new Proxy({}, { get() { calls++ } }))
const lock = () => { const was = queue; let free; queue = new Promise((r) => free = r)
  return was.then(() => free) }
"""
FIRST_LINE = PRELUDE.count("\n") + 1
REPORT = "console.log(JSON.stringify([n, list, box, boxes, calls]))"
LOST = [
    "const seen = n; await pause(); n = seen + 1",
    "n += await pause().then(() => 1)",
    "n = n + await pause().then(() => 1)",
    "const seen = n; if (n < 0) return; await pause(); const next = seen + 1; n = next",
    "const seen = box.inner.n; await pause(); box.inner.n = seen + 1",
    "const own = boxes.a, seen = own.n; await pause(); boxes['a'].n = seen + 1",
    "const { n: seen } = box; await pause(); box.n = seen + 1",
    "box[ids.n] += await pause().then(() => 1)",
    "const copy = [...list]; await pause(); copy.push(id); list = copy",
    "list = list.concat(await pause().then(() => id))",
    "const old = { list }; await pause(); list = [id].flatMap((x) => [...old.list, x])",
    "const old = box.inner; box.inner.n = 1; await pause(); box.inner = { ...old }",
    "const seen = box.fresh ?? 0; for await (const x of [pause()]); box.fresh = seen + 1",
]
SOUND = [
    "const free = await lock(); const seen = n; await pause(); n = seen + 1; free()",
    "let seen = n; await pause(); seen = n; n = seen + 1",
    "const seen = n; await pause(); n = Math.max(n, seen) + 1",
    "const seen = n; await pause(); if (n > 5) return; n = seen + 1",
    "const seen = n; await pause(); n = id.charCodeAt(0)",
    "n = await pause().then(() => 1) + n",
    "list = [await pause(), ...list]",
    "n ||= await pause().then(() => id)",
    "const seen = boxes[id].n; await pause(); boxes[id].n = seen + 1",
    "const seen = boxes.a.n; await pause(); boxes.b.n = seen + 1",
    "let n = 0; const seen = n; await pause(); n = seen + 1",
    "const seen = n; n++; await pause(); n = seen + 1",
    "const seen = n; [n] = [5]; await pause(); n = seen + 1",
    "const seen = n; (() => n++)(); await pause(); n = seen",
    "const seen = n; (() => n++)(); if (!id) await pause(); n = seen + 2",
    "const seen = hidden.n; await pause(); hidden.n = seen + 1",
    "const seen = proxy.n; await pause(); proxy.n = seen + 1",
    "const key = { toString: () => (calls++, 'n') }; box[key] += await pause().then(() => 1)",
]


@pytest.fixture(params=["model", "live"])
def run(request, tmp_path):
    return record if request.param == "model" else lambda code: record_live(code, tmp_path)


def one_after_another(bodies):
    """Each on its own line, and called twice at once."""
    functions = "".join(f"async (id) => {{ {body} }},\n" for body in bodies)
    loop = f"for (const f of all) {{ n = 0; await Promise.all([f('a'), f('b')]); {REPORT} }}"
    return f"{PRELUDE}const all = [{functions}];\n(async () => {{ {loop} }})()"


def test_the_read_and_the_write_are_named(run):
    ((line, name, evidence),) = found_in(run(FINDING_PROGRAMS / "lost-update.js"))
    assert (line, name) == (6, "lost update")
    assert "line 6 overwrites what another call wrote to ‘balance’ after line 4 read" in evidence


def test_only_lost_updates_are_found_and_the_program_is_unchanged(run, real_node):
    bodies = LOST + SOUND
    replay = run(code := one_after_another(bodies))
    assert [bodies[line - FIRST_LINE] for line, _, _ in found_in(replay)] == LOST
    assert printed(replay) == real_node(code)["stdout"]


def test_fields_are_followed_and_each_closure_has_its_own_variable(run):
    code = """class Counter { #n = 0; n = 0
      async hidden() { this.#n += await 1 }
      async shown() { this.n += await 1 } }
    const one = new Counter(); one.hidden(); one.hidden(); new Counter().shown(); one.shown()
    const make = (n) => async () => n += await 1
    make(1)(); make(2)()
    const shared = (
      (n) => async () => n += await 1)(0); shared(); shared()"""
    assert [line for line, _, _ in found_in(run(code))] == [2, 8]


def test_errors_quote_the_programs_own_code(run, real_node):
    code = """let list = 5, state
    for (const f of [
      async () => { const a = [...list]; await 0; list = a },
      async () => { const a = list.concat(1); await 0; list = a },
      async () => { const { n } = state; await 0; state.n = n + 1 },
      async () => { const a = state.n; await 0; state.n = a + 1 },
      async () => { const a = late; await 0; late = a + 1 },
    ]) f().catch((error) => console.log(error.message))
    let late"""
    assert printed(run(code)) == real_node(code)["stdout"]


@pytest.mark.parametrize(
    "change",
    [
        "const mark = () => { n = -1 }; mark(); await pause()",
        "await (async () => { await pause(); n = 5 })()",
    ],
)
def test_what_a_call_changed_itself_is_not_put_down_to_another(change):
    code = f"{PRELUDE}async function solo() {{\nconst seen = n\n{change}\nn = seen + 1 }}\nsolo()"
    assert not found_in(record(code))
