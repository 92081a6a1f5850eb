"""Why, and findings."""

import pytest

from evtui.analysis import why
from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.analysis.rules import Rule
from evtui.source.files import scenarios
from evtui.trace.console import lines_holding
from evtui.trace.kinds import JobKind, Queue
from evtui.wording.rules import SENTENCES
from evtui.wording.why import ordering_sentences, subject_title
from tests.conftest import thorough
from tests.support.generator import generate
from tests.support.model import evtui, record

A, B = "() => console.log('A')", "() => console.log('B')"
BLOCK = "for (const t = Date.now(); Date.now() - t < 80; );"


RULES = [
    (
        "node",
        f"queueMicrotask({B})\nprocess.nextTick({A})",
        "Both were queued by the main script; the nextTick queue drains before microtasks.",
    ),
    ("node", f"queueMicrotask({A})\nqueueMicrotask({B})", "at line 1 and then line 2"),
    (
        "node",
        f"setTimeout({B}, 30)\nsetTimeout({A}, 10)",
        "in the order in which they fall due",
    ),
    (
        "node",
        f"require('fs').stat('.', () => {{ setTimeout({B}); setImmediate({A}) }})",
        "from the poll phase, the loop comes to check first",
    ),
    (
        "node",
        f"queueMicrotask(() => {{ process.nextTick({B}); queueMicrotask({A}) }})",
        "only when no microtask is left",
    ),
    ("node", f"import 'fs'; process.nextTick({B}); queueMicrotask({A})", "an ES module runs"),
    ("node", f"process.on('exit', {B}); setTimeout({A})", "hears 'exit'"),
    (
        "node10",
        f"setImmediate(() => process.nextTick({B})); setImmediate({A})",
        "Node 10 drains it only after a whole batch",
    ),
    ("browser", f"requestIdleCallback({B}); setTimeout({A})", "waits for idle time"),
    (
        "browser",
        f"setTimeout({A}); scheduler.postTask(() => {{}}).then({B})",
        "had to wait for the posted task",
    ),
    (
        "browser",
        f"onmessage = () => setTimeout({B}); addEventListener('message', {A}); postMessage(1)",
        "was queued during the turn that the listener at line 1 is a part of",
    ),
    (
        "browser",
        f"setTimeout({B}); scheduler.postTask({A}, {{ priority: 'user-blocking' }})",
        "the more urgent task goes first",
    ),
]


@pytest.mark.parametrize(("host", "code", "rule"), RULES)
def test_the_rule_that_ordered_two_lines(host, code, rule):
    history = History(record(code, host))
    lines = (next(lines_holding(history.trace, text)) for text in "BA")
    ordering = why.compare(*(why.of_write(history, *line) for line in lines))
    opening, reasons = ordering_sentences(history, ordering)
    assert opening.startswith("“A” (line ") and "comes before “B” (line " in opening
    assert rule in reasons


@pytest.mark.thorough
@pytest.mark.parametrize(("host", "code", "rule"), RULES)
def test_why_gives_that_rule_and_calls_it_guaranteed(host, code, rule):
    said = evtui("why", "-", "B", "A", "--host", host, code=code).stdout.splitlines()
    assert rule in said[1] and "is guaranteed" in said[2]


def test_the_chain_names_who_settled_the_promise_and_not_who_waited():
    code = """const p = new Promise((done) => setTimeout(function ring() {
      done()
      done = null }, 5))
    p.then(function heard() { console.log('x') })"""
    assert evtui("why", "-", "x", code=code).stdout.splitlines() == [
        "‘heard’ (line 4) printed “x” (line 4).",
        "  ← ‘ring’ (line 1) fulfilled the promise that ‘heard’ (line 4) waited for, at line 2",
        "  ← the main script set ‘ring’ (line 1) to wait",
    ]


def test_a_text_that_no_line_holds():
    done = evtui("why", "classic", "nothing")
    assert (done.returncode, done.stderr) == (2, "evtui: no console line holds 'nothing'\n")


HOLDS = {
    Rule.DUE_FIRST: lambda a, b: a.wait.due < b.wait.due,
    Rule.OLDEST_IN_DRAIN: lambda a, b: a.wait.joined <= b.wait.joined,
    Rule.IMMEDIATES_IN_ORDER: lambda a, b: a.wait.joined <= b.wait.joined,
    Rule.TICKS_FIRST: lambda a, b: (a.job.queue, b.job.queue) == (Queue.TICKS, Queue.MICROTASKS),
    Rule.QUEUED_BY_FIRST: lambda a, b: a.start < b.wait.scheduled < b.start,
    Rule.QUEUED_FIRST: lambda a, b: a.wait.joined <= b.wait.joined,
}
"""What the trace must show wherever a rule is given."""


def test_every_rule_has_a_sentence():
    assert set(SENTENCES) == set(Rule)


@pytest.mark.parametrize("seed", [*range(3), *thorough(*range(3, 8))])
@pytest.mark.parametrize("host", ["node", "node10", "browser"])
def test_any_two_callbacks_have_a_rule_and_every_chain_ends_at_the_script(host, seed):
    history = History(record(generate(seed, host, timed=True), host))
    subjects = [why.of_run(history.run_at(start)) for start in history.starts[:60]]
    for index, later in enumerate(subjects):
        for earlier in subjects[:index]:
            ordering = why.compare(later, earlier)
            verdict, rule = ordering_sentences(history, ordering)
            assert verdict.lower().startswith(subject_title(history, earlier).lower())
            assert host != "browser" or not any(word in rule for word in ("Node", "drain short"))
            for clause in ordering.clauses:
                assert HOLDS.get(clause.rule, lambda *_: True)(clause.first, clause.second), clause
        if links := list(why.causes(history, later)):
            assert history.run_at(links[-1].step).job.kind is JobKind.SCRIPT


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        (
            f"setTimeout(function late() {{}}, 5)\n{BLOCK}",
            "2: blocked loop: the main script ran for 80 ms, which made ‘late’ (line 1) 7",
        ),
        (
            "setImmediate(() => {}); let n = 0\n"
            "function f() { if (++n < 5e4) process.nextTick(f) } f()",
            "2: starvation: 49,999 ticks such as ‘f’",
        ),
        ("\nfunction f() { queueMicrotask(f) } f()", "2: starvation: "),
        (
            "async function f() {\nawait new Promise(() => {}) }\n(async () => await f())()",
            "2: await",
        ),
        (
            "\nPromise.reject(new Error('no'))",
            "2: unhandled rejection: a promise was rejected with Error: no",
        ),
        (
            "for (let i = 0; i < 5; i++)\n"
            "require('crypto').pbkdf2('a', 'b', 1e5, 8, 'sha1', () => {})",
            "2: full thread pool: all 4 threads were busy",
        ),
        ("\nsetInterval(function beat() {}, 5)", "2: never exits: "),
        ("\nrequire('net').createServer().listen()", "2: never exits: "),
        (
            "console.log('done')\nsetTimeout(() => {}, 30000)",
            "2: late exit: the process stayed for 30 s",
        ),
        ("function f() {}\nsetTimeout(f(), 5)", "2: callback called at once: f(…) is called"),
        ("\nfor (;;);", "2: still running"),
        ("\nconst i = setInterval(Date, 5); setTimeout(clearInterval, 1e8, i)", "2: still running"),
    ],
    ids=lambda value: value[-24:],
)
def test_each_finding_has_its_line_and_evidence(code, finding):
    limits = ("iterations=500", "callbacks=100000", "seconds=2")
    done = evtui("check", "-", *(f"--limit={each}" for each in limits), code=code)
    (line,) = (each for each in done.stdout.splitlines() if "ERR_INVALID_ARG_TYPE" not in each)
    assert (done.returncode, line[: len(finding) + 8]) == (1, f"[stdin]:{finding}")


def test_a_timer_that_writes_a_file_is_no_late_exit():
    code = "console.log(1); setTimeout(() => require('fs').writeFileSync('a', 'a'), 5000)"
    assert findings(History(record(code))) == []


def test_a_healthy_program_has_none():
    done = evtui("check", "-", code=f"{BLOCK} setTimeout({A}, 5000); new Promise(() => {{}})")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.thorough
def test_only_the_scenarios_about_a_fault_have_findings():
    faulty = {name for name, path in scenarios().items() if findings(History(record(path, None)))}
    assert faulty == {
        *("timer-argument", "rejection", "stuck-await", "thread-pool"),
        *("frames", "blocking", "slow-callback"),
    }


def test_finding_the_macrotask_of_every_run_in_a_long_drain_is_linear(monkeypatch):
    code = "setTimeout(async function long() { for (let i = 0; i < 300; i++) await 0 })"
    history, run_at, looks = History(record(code)), History.run_at, []
    runs = [history.run_at(start) for start in history.starts[1:]]
    monkeypatch.setattr(History, "run_at", lambda *given: looks.append(1) or run_at(*given))
    assert {run.macrotask.start for run in runs} == {runs[0].start}
    assert len(looks) <= len(runs) == 301
