"""Each fact in an answer to "why", against accounts that share no code with it."""

import re
from itertools import combinations
from pathlib import Path

import pytest

from evtui.analysis import why
from evtui.analysis.causes import Act
from evtui.analysis.history import History
from evtui.analysis.rules import Rule
from evtui.launch import Live
from evtui.trace.console import lines_holding
from evtui.trace.kinds import JobKind, Queue, Stage
from evtui.wording.why import cause_texts, ordering_sentences
from tests.conftest import node_command, thorough
from tests.support.generator import generate
from tests.support.model import launch, printed, record, replay_of
from tests.support.witnesses import PACKAGE, facts_in, witness

PROGRAMS = Path(__file__).with_name("why_programs")
ACTS = {
    "scheduled": (Act.SCHEDULED, None),
    "found settled": (Act.FOUND_SETTLED, None),
    "settled": (Act.SETTLED, None),
    "returned": (Act.SETTLED_BY_RETURNING, None),
    "tick": (Act.SCHEDULED, JobKind.TICK),
    "timer": (Act.SCHEDULED, JobKind.TIMEOUT),
    "immediate": (Act.SCHEDULED, JobKind.IMMEDIATE),
    "file": (Act.SCHEDULED, JobKind.IO),
}


@pytest.fixture
def live(tmp_path):
    def run(code, package=PACKAGE):
        (tmp_path / "node_modules").mkdir(exist_ok=True)
        (tmp_path / "node_modules/hider.js").write_text(package)
        (tmp_path / "app.js").write_text(code.read_text() if isinstance(code, Path) else code)
        return replay_of(launch(tmp_path / "app.js")._replace(live=Live(node_command(24))))

    return run


def subject(history, text):
    return why.of_write(history, *next(lines_holding(history.trace, text)))


def chain_of(replay, text):
    history = History(replay)
    return [text for _, text in cause_texts(history, subject(history, text))][1:]


def reasons(replay, *texts):
    history = History(replay)
    return ordering_sentences(history, why.compare(*(subject(history, t) for t in texts)))[1]


def first_link(history, run):
    return next(why.causes(history, why.of_run(run)))


def holds(clause, a, b, facts):
    """Whether the program's own account bears a rule out. `a` and `b` are its callbacks' facts."""

    def forebears(fact):
        return [] if fact.by == "main" else [fact.by, *forebears(facts[fact.by])]

    drains = ("ticks", "microtasks")
    match clause.rule:
        case Rule.WAITED_FOR | Rule.WAITED_FOR_A_CHAIN:
            return forebears(b).index(a.name) == clause.between
        case Rule.QUEUED_BY_FIRST:
            return b.by == a.name
        case _ if "hidden" in (a.queue, b.queue):
            return True  # The program cannot see when a package queues it.
        case Rule.OLDEST_IN_DRAIN | Rule.IMMEDIATES_IN_ORDER | Rule.SET_FIRST:
            return a.queue == b.queue and a.queued < b.queued < a.ran
        case Rule.DUE_FIRST | Rule.DUE_TOGETHER:
            return a.queue == b.queue == "timers" and a.queued < b.queued
        case Rule.TICKS_FIRST:
            return (a.queue, b.queue) == drains and b.queued < a.ran
        case Rule.TICK_FROM_MICROTASK:
            return (b.queue, a.queue) == drains and facts[b.by].queue in ("microtasks", "hidden")
        case Rule.MICROTASKS_UNDER_WAY:
            return (b.queue, a.queue) == drains
        case Rule.DRAINED_BEFORE_NEXT:
            return a.queue in drains and b.queue not in drains
        case Rule.DRAINED_AFTER_CALLBACK:
            return a.queue in drains and b.name in forebears(a)
        case Rule.NOT_DUE_YET | Rule.NOT_DUE_WHEN_LOOKED:
            return (a.queue, b.queue) == ("immediates", "timers")
        case Rule.PHASE_FIRST | Rule.TIMERS_PHASE_FIRST | Rule.BATCH_FIRST:
            return {a.queue, b.queue} == {"timers", "immediates"} and b.queued < a.ran
        case Rule.QUEUED_FIRST | Rule.JOINED_FIRST:
            return a.queue == b.queue == "timers" and a.queued < b.queued
    return False


def check_against_its_own_account(replay):
    history, listed = History(replay), facts_in(printed(replay))
    runs = [why.of_write(history, write).run for write in range(len(listed))]
    fact_of, facts = dict(zip(runs, listed, strict=True)), {fact.name: fact for fact in listed}
    shown = (history.run_at(start) for start in history.starts[1:])
    assert [run for run in shown if run.job.function] == runs
    for run, fact in fact_of.items():
        link = first_link(history, run)
        actor = history.run_at(link.step)
        assert actor.job == link.actor
        assert ("main" if actor.job.kind is JobKind.SCRIPT else fact_of[actor].name) == fact.by
        assert (link.act, link.via) == ACTS[fact.how], fact
        assert (link.site and link.site.line, link.is_rejected) == (fact.line, fact.rejected), fact
    for first, second in combinations(runs[:40], 2):
        ordering = why.compare(why.of_run(first), why.of_run(second))
        assert all(ordering_sentences(history, ordering))
        for clause in ordering.clauses:
            if clause.first in fact_of and clause.second in fact_of:
                a, b = fact_of[clause.first], fact_of[clause.second]
                assert holds(clause, a, b, facts), (clause.rule, a, b)
    return len(runs)


@pytest.mark.parametrize("seed", [*range(6), *thorough(*range(6, 60))])
@pytest.mark.parametrize("host", ["node", "browser"])
def test_the_model_agrees_with_a_programs_own_account(host, seed):
    assert check_against_its_own_account(record(witness(seed, host == "node"), host))


@pytest.mark.parametrize("seed", [*range(4), *thorough(*range(4, 40))])
def test_a_live_run_agrees_with_a_programs_own_account(live, seed):
    assert check_against_its_own_account(live(witness(seed, has_package=True)))


def test_causes_keep_to_their_jobs_in_a_trace_of_many_chunks():
    code = """let laps = 0;
    (async () => { for (; laps < 3000; laps++) await new Promise((done) => setImmediate(done));
      await 0;
      console.log('last') })()"""
    assert chain_of(record(code), "last")[0].endswith("at once: the awaited value was ready")


def causes_by_line(replay):
    """For each callback that prints: the facts of its first link, and the callbacks that print
    among those that led to it. That passes over hidden jobs, which a live run does not show."""
    history, names = History(replay), {}
    for write in range(len(replay.trace.writes)):
        line = why.of_write(history, write)
        names.setdefault(line.run, line.printed)
    causes = {}
    for run, name in names.items():
        if links := list(why.causes(history, why.of_run(run))):
            first, queuing = links[0], run.wait and run.wait.queuing
            is_direct = first.actor and not first.actor.is_hidden and not first.via
            is_known = queuing and queuing.was_pending is not None
            actors = (history.run_at(link.step) for link in links if link.actor)
            causes[name] = {
                "promise": (queuing.was_pending, queuing.is_rejected) if is_known else None,
                "line": first.site.line if is_direct and first.site else None,
                "job": (run.job.kind is JobKind.AWAIT, run.job.site and run.job.site.line),
                "forebears": [names[actor] for actor in actors if actor in names],
            }
    return causes


@pytest.mark.parametrize("seed", [*range(3), *thorough(*range(3, 30))])
def test_live_and_model_give_the_same_causes(live, seed):
    code = witness(seed, has_node=False)
    assert causes_by_line(live(code)) == causes_by_line(record(code))


@pytest.mark.parametrize("seed", [*range(6), *thorough(*range(6, 60))])
def test_where_jobs_are_hidden_a_live_run_may_say_less_but_nothing_else(live, seed):
    code = generate(seed).replace("; ", ";\n")
    seen, modelled = causes_by_line(live(code)), causes_by_line(record(code))
    assert seen.keys() & modelled.keys()
    for name in seen.keys() & modelled.keys():
        ours, theirs = seen[name], modelled[name]
        assert set(ours["forebears"]) & modelled.keys() <= set(theirs["forebears"]), name
        if ours["promise"] and theirs["promise"]:
            assert ours["promise"] == theirs["promise"], name
        # An await that the language implies has no probe, so live cannot place its job.
        if ours["job"] == theirs["job"] and ours["line"] and theirs["line"]:
            assert ours["line"] == theirs["line"], name


def test_a_callback_that_returns_a_thenable_runs_once(live):
    code = """Promise.resolve().then(function outer() {
      return { then(resolve) { console.log('adopted'); resolve(); } }; })"""
    replay = live(code)
    assert labels_of(JobKind.THEN, replay) == ["outer"]
    assert chain_of(replay, "adopted")[0].startswith("‘outer’ (line 1) put the hidden job ‘adopt")


@pytest.mark.parametrize("is_live", [False, True])
def test_a_reaction_to_a_settled_promise_is_queued_where_it_is_added(live, is_live):
    replay = (live if is_live else record)(PROGRAMS / "already-settled.js")
    assert reasons(replay, "async1 end", "promise2").startswith(
        "Both were queued by the main script, at line 3 and then line 12:"
        " both promises were fulfilled already"
    )


def test_a_promise_that_node_settles_was_pending(live):
    assert chain_of(live(PROGRAMS / "was-pending.js"), "closed")[0] == (
        "the code after the await at line 4, at line 5, led to a hidden tick (emitCloseNT); then"
        " Node or a package fulfilled the promise that the code after the await at line 5"
        " waited for"
    )


def test_a_request_is_a_cause_of_its_own(live):
    (link,) = chain_of(live(PROGRAMS / "caused-by-a-request.js"), "ended")
    assert link.startswith("POST /a arrived, in poll; ")


@pytest.mark.parametrize("is_live", [False, True])
def test_two_calls_of_one_function_are_told_apart(live, is_live):
    code = (PROGRAMS / "two-calls.js").read_text()
    said = reasons((live if is_live else record)(code), "A", "B")
    assert "for “B” had to wait for" in said
    assert "led to “A” was set " in said and " ms earlier, and fell due first" in said


def test_a_package_that_emits_unhandled_rejection_stays_in_its_timer(live):
    package = """module.exports = () => setTimeout(function check() {
      if (!process.emit('unhandledRejection', new Error('lost'), {})) console.error('Unhandled');
    }, 1);"""
    replay = live("require('hider')();", package)
    run = subject(History(replay), "Unhandled").run
    assert (run.job.queue, run.phase.stage) == (Queue.TIMERS, Stage.TIMERS)
    assert chain_of(replay, "Unhandled") == ["the main script set ‘check’ (line 1) to wait"]


def labels_of(kind, replay):
    history = History(replay)
    jobs = (history.run_at(start).job for start in history.starts)
    return [job.label for job in jobs if job.kind is kind]


def test_an_observer_that_was_disconnected_does_not_run():
    replay = record(PROGRAMS / "observer-disconnected.js", "browser")
    assert len(labels_of(JobKind.OBSERVER, replay)) == 1
    assert labels_of(JobKind.NO_RECORDS, replay) == ["notify observers"]


@pytest.mark.parametrize(
    ("ending", "called"),
    [
        ("", ["a"]),
        ("A.takeRecords()", ["b"]),
        ("A.takeRecords(); B.disconnect()", []),
        ("A.disconnect(); B.takeRecords(); document.body.append('y')", ["b"]),
    ],
)
def test_the_observers_microtask_is_named_after_the_first_that_it_calls(ending, called):
    code = f"""const A = new MutationObserver(function a() {{ console.log('a') }})
    const B = new MutationObserver(function b() {{ console.log('b') }})
    for (const each of [B, A]) each.observe(document.body, {{ childList: true }})
    document.body.append('x'); {ending}"""
    replay = record(code, "browser")
    assert labels_of(JobKind.OBSERVER, replay) == called == printed(replay).split()[:1]


@pytest.mark.parametrize("is_live", [False, True])
def test_a_recording_without_causes_says_less(live, is_live):
    replay = (live if is_live else record)(PROGRAMS / "already-settled.js")
    for name, column in replay.trace.columns().items():
        if name.startswith("causes."):
            del column[:]
    (link,) = chain_of(replay, "promise2")
    assert re.match("the main script led to the (then|promise) callback at line 12", link)
    assert link.endswith("this recording does not say how")
    assert "line 11" not in reasons(replay, "async1 end", "promise2")
