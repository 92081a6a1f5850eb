"""Why, in turns."""

import random

import pytest

from evtui.analysis import why
from evtui.analysis.history import History
from evtui.analysis.turns import Cost
from evtui.wording.why import ordering_sentences
from tests.support.live import record_live
from tests.support.model import evtui, printed, record

RETURNS = """async function a() { return Promise.resolve('A'); }
async function b() { return await Promise.resolve('B'); }
a().then(console.log);
b().then(console.log);
"""
LINKS = [
    ".then(() => {})",
    ".then(() => Promise.resolve())",
    ".then(() => ({ then: (r) => r() }))",
    ".then(async () => { await 0 })",
    ".then(async () => { return await Promise.resolve() })",
    ".then(() => Promise.all([1]))",
    ".finally(() => {})",
    ".catch(() => {})",
    ".then(() => (async function* () { yield 1 })().next())",
]
METRONOME = "let beat = 0; queueMicrotask(function m() { if (++beat < 99) queueMicrotask(m) });\n"


def ordering(code, one, other):
    replay = record(code)
    lines, history = printed(replay).splitlines(), History(replay)
    return why.compare(*(why.of_write(history, lines.index(each)) for each in (one, other)))


def test_two_chains_are_drawn_side_by_side():
    said = evtui("why", "-", "A", "B", code=RETURNS).stdout
    assert "“B” takes 2 turns and “A” takes 3" in said
    assert "a promise takes three turns to reach the next link; `return await` takes two" in said
    rows = [" ".join(line.split()) for line in said.splitlines() if "│" in line]
    assert rows == [
        "turn “B” │ “A”",
        "1 resume b (line 2) │ adopt promise (line 1)",
        "2 console.log (line 4) │ finish adopting (line 1)",
        "3 │ console.log (line 3)",
    ]
    assert "←" not in said


def test_a_long_chain_is_shortened():
    code = "(async () => { for (let i = 0; i < 500; i++) await 0; console.log('late') })();"
    said = evtui(
        "why", "-", "soon", "late", code=f"{code} queueMicrotask(() => console.log('soon'))"
    )
    assert "“late” takes 500" in said.stdout
    assert len(said.stdout.splitlines()) < 15


@pytest.mark.parametrize("seed", range(12))
def test_the_turns_are_those_that_a_metronome_counts(seed):
    rng = random.Random(seed)
    code = METRONOME + "".join(
        f"Promise.resolve(){''.join(rng.choices(LINKS, k=rng.randint(1, 4)))}"
        ".then(() => console.log(beat));\n"
        for _ in range(2)
    )
    replay = record(code)
    history = History(replay)
    chains = why.compare(why.of_write(history, 0), why.of_write(history, 1)).chains
    assert [len(chains.first), len(chains.second)] == [*map(int, printed(replay).split())]


@pytest.mark.parametrize(
    ("chain", "cost"),
    [
        ("Promise.resolve().then(() => Promise.resolve())", Cost.RETURNED_PROMISE),
        ("new Promise((r) => { return r(Promise.resolve()) })", Cost.RESOLVED_WITH_PROMISE),
        ("Promise.resolve({ then: (r) => r() })", Cost.THENABLE),
        ("Promise.resolve().finally(() => {})", Cost.FINALLY),
        ("Promise.resolve().catch(() => {})", Cost.NO_HANDLER),
        ("Promise.all([1])", Cost.COMBINATOR),
        ("(async function* () { yield 1 })().next()", Cost.HIDDEN_AWAIT),
    ],
)
def test_what_made_a_chain_long(chain, cost):
    code = f"{chain}.then(() => console.log('b')); queueMicrotask(() => console.log('a'))"
    assert ordering(code, "a", "b").chains.costs[0] is cost


@pytest.mark.parametrize(
    "code",
    [
        "queueMicrotask(() => console.log('a')); queueMicrotask(() => console.log('b'))",
        "Promise.resolve().then(() => console.log('a')).then().then(() => console.log('b'))",
        "queueMicrotask(() => console.log('a'));"
        "setTimeout(() => Promise.resolve().then().then(() => console.log('b')))",
    ],
)
def test_other_orders_are_not_put_down_to_turns(code):
    assert ordering(code, "a", "b").chains is None


def test_a_callback_goes_only_by_a_line_that_it_printed_or_led_to(tmp_path):
    code = """async function a() { return { then(r) { r() } } }
    a().then(() => console.log('A'))
    Promise.resolve().then(() => {}).then(() => {}).then(() => console.log('B'))"""
    replay = record_live(code, tmp_path)
    history = History(replay)
    ordered = why.compare(why.of_write(history, 0), why.of_write(history, 1))
    said = " ".join(ordering_sentences(history, ordered))
    assert "line 3 for “A”" not in said and said.count("line 3 for “B”") == 1
