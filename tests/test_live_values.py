"""The member expressions that a live run notes."""

from evtui.debugger.recorded_values import recorded_values
from tests.support.live import record_live
from tests.support.model import moments, printed


def noted_at(replay, line):
    last = [m for m in moments(replay) if m.site and m.site.line == line and m.depth][-1]
    return {value.name: value.text for value in recorded_values(last, 0)[1:]}


def test_members_are_noted(tmp_path):
    code = """class Till { count = 2; #secret = 3
      take(req, id) {
        return req.body.amount + this.count + this.#secret + req.by[id]?.n + req.body.tags.join() }}
    new Till().take({ body: { amount: 70, tags: ['a'] }, by: {} }, 'ann')"""
    noted = noted_at(record_live(code, tmp_path), 3)
    assert {name: text for name, text in noted.items() if "." in name} == {
        "req.body.amount": "70",
        "this.count": "2",
        "this.#secret": "3",
        "req.body.tags": '["a"]',
    }


def test_no_getter_or_trap_is_run(tmp_path):
    code = """let calls = 0
    const proxy = new Proxy({}, new Proxy({}, { get() { calls++ } })), heir = { __proto__: proxy }
    const box = { get inner() { calls++ } }, key = { toString() { calls++ } }
    Object.defineProperty(globalThis, 'loose', { get() { calls++ } })
    class A { get #hidden() { calls++ } go() { 0 && this.#hidden } }; new A().go()
    0 && [box.inner.n, proxy.n, heir.n, box[key], loose.n, box[loose]]
    console.log(calls)"""
    replay = record_live(code, tmp_path)
    noted = noted_at(replay, 6)
    assert printed(replay) == "0\n"
    assert [noted["box.inner.n"], noted["proxy.n"], noted["heir.n"]] == [
        "<behind a getter>",
        *["<behind a proxy>"] * 2,
    ]


def test_members_of_imports_are_noted(tmp_path):
    (tmp_path / "a.mjs").write_text("import { constants as c } from 'fs'\nc.F_OK")
    assert noted_at(record_live(tmp_path / "a.mjs", tmp_path), 2)["c.F_OK"] == "0"
