"""Other orders, schedules, and the hosts side by side."""

import json
from itertools import permutations
from pathlib import Path

import pytest

from evtui.model.schedules import Schedule
from evtui.source.files import scenarios
from evtui.trace.kinds import Queue, StepKind
from evtui.wording.steps import narrate
from tests.conftest import thorough
from tests.support.generator import generate
from tests.support.model import evtui, explored, launch, moments, printed, replay_of
from tests.support.race_generator import racing_program

RACE = "setTimeout(() => console.log('timer'))\nsetImmediate(() => console.log('check'))"
STATS = "for (let i = 0; i < %d; i++) require('fs').stat('.', () => console.log(i))"


def _marks(host):
    return () if host in ("node", "browser") else pytest.mark.thorough


RECORDED = [
    pytest.param(host, path, outcomes, id=f"{host}-{path.stem}", marks=_marks(host))
    for path in sorted(Path(__file__).with_name("programs").glob("*-race.*"))
    if path.suffix != ".json"
    for host, outcomes in json.loads(path.with_suffix(".json").read_text("utf-8")).items()
]


def orders(code, host="node", **changes):
    search = explored(code, host, **changes)
    assert not search.gap
    return {" ".join(outcome.stdout.split()) for outcome in search.outcomes}


@pytest.mark.parametrize(("host", "path", "outcomes"), RECORDED)
def test_every_recorded_order_is_found(host, path, outcomes):
    assert {" ".join(each["stdout"].split()) for each in outcomes} <= orders(path, host)


@pytest.mark.parametrize(
    "code",
    [
        f"require('fs').stat('.', () => {{ {RACE} }})",
        f"{RACE}; for (const t = Date.now(); Date.now() - t < 2; );",
        "for (let i = 0; i < 8; i++) setTimeout(() => console.log(i))",
        "setTimeout(() => console.log(1), 30); setTimeout(() => console.log(2), 10)",
        "process.env.UV_THREADPOOL_SIZE = 1;" + STATS % 3,
    ],
)
def test_a_guaranteed_order_is_no_race(code):
    assert len(orders(code)) == 1


@pytest.mark.parametrize(("is_async", "possible"), [("false", {"a b"}), ("true", {"a b", "b a"})])
def test_added_scripts_race_unless_they_are_not_async(is_async, possible):
    code = f"""for (const name of 'ab') document.head.append(Object.assign(
      document.createElement('script'),
      {{ src: `data:text/javascript,console.log('${{name}}')`, async: {is_async} }}))"""
    assert orders(code, "browser") == possible


def test_the_jitter_bounds_what_can_swap():
    code = "setTimeout(() => console.log(1), 20); setTimeout(() => console.log(2), 10)"
    assert orders(code, jitter=15) == {"1 2", "2 1"}


@pytest.mark.thorough
def test_a_job_cannot_finish_before_it_has_a_thread():
    possible = {" ".join(map(str, order)) for order in permutations(range(5)) if order[0] != 4}
    assert orders(STATS % 5) == possible


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.thorough
def test_real_nodes_orders_are_among_ours(real_node, seed):
    """With the jitter of a busy machine."""
    code = racing_program(seed)
    assert {" ".join(real_node(code)["stdout"].split()) for _ in range(5)} <= orders(
        code, jitter=200
    )


@pytest.mark.parametrize("seed", [0, *thorough(1, 2, 3, 4, 5)])
@pytest.mark.parametrize("host", ["node", "node10", "browser"])
def test_each_schedule_replays_with_true_queues(host, seed):
    for outcome in explored(racing_program(seed, host), host).outcomes[-3:]:
        replay = replay_of(outcome.launch.with_schedule(outcome.launch.schedule_id))
        assert printed(replay) == outcome.stdout
        for moment in moments(replay):
            assert narrate(moment)
            if moment.kind is StepKind.CALLBACK_START and (queue := moment.job.queue):
                first = next(replay.at(moment.step - 1).waiting(queue))
                assert first.job == moment.job
                assert queue not in (Queue.TIMERS, Queue.POLL) or first.due <= moment.time


def test_explore_names_the_choice_and_its_id_replays_it_in_every_command():
    done = evtui("explore", "-", "--json", code=RACE)
    found = json.loads(done.stdout)
    usual, other = found["outcomes"]
    assert (done.returncode, found["complete"], usual["stdout"]) == (1, True, "check\ntimer\n")
    assert other["choice"].startswith("1 ms passed before the loop started")
    schedule = "--schedule", other["schedule"]
    assert evtui("run", "-", *schedule, code=RACE).stdout == other["stdout"] == "timer\ncheck\n"
    said = evtui("why", "-", "timer", "check", *schedule, code=RACE).stdout
    assert said.startswith("“timer”") and "only this run's" in said
    for words, code in (schedule, f"{RACE};"), ((*schedule, "--host", "node10"), RACE):
        refused = evtui("run", "-", *words, code=code)
        assert (refused.returncode, "does not fit" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("code", "status", "reason"),
    [
        ("console.log(1)", 0, None),
        ("setTimeout(() => console.log(1), Math.random() * 9)", 124, "random numbers"),
        ("setInterval(() => {}, 1)", 124, "did not finish"),
        ("for (let i = 0; i < 300; i++) setTimeout(() => {})", 124, "too many"),
        ("for (let i = 0; i < 12; i++) require('fs').stat('.', () => i)", 124, "search=N"),
        (
            "const fs = require('fs'); fs.writeFile('a', '', () => {}); fs.existsSync('a')",
            124,
            "sync",
        ),
    ],
)
def test_only_a_complete_search_claims_a_guarantee(code, status, reason):
    done = evtui("explore", "-", "--limit=search=3", "--limit=iterations=200", code=code)
    assert (done.returncode, "guaranteed" in done.stdout) == (status, not reason)
    assert (reason or "1 order") in done.stdout


def test_a_race_is_a_finding():
    done = evtui("check", "-", code=RACE)
    assert done.returncode == 1 and done.stdout.startswith("[stdin]:2: race: the run has 2")


@pytest.mark.thorough
def test_no_scenario_races_but_those_about_races():
    short = {name: path for name, path in scenarios().items() if path.suffix == ".js"}
    racing = [name for name, path in short.items() if len(orders(path, None)) > 1]
    assert racing == ["race", "flaky-test"]


def test_compare_merges_the_hosts_that_agree_and_gives_both_rules():
    lines = evtui("compare", "node-10").stdout.splitlines()
    assert lines[0].split("  ")[1:] == ["Node 24, Browser, Node 26", "Node 10"]
    assert lines[3].split() == [">", "then", "a", "timer", "b"]
    assert lines[-1].startswith("Node 10:") and "only after a whole batch" in lines[-1]


def test_a_tick_that_an_error_left_behind_is_put_down_to_the_error():
    code = """
    process.on('uncaughtException', () => console.log('caught'));
    require('fs').stat('.', () => {
      process.nextTick(() => console.log('tick'));
      setImmediate(() => console.log('immediate'));
      throw 1;
    });"""
    *rows, usual, others = evtui("compare", "-", code=code).stdout.splitlines()
    assert [row.split() for row in rows if row.startswith(">")] == [[">", "tick", "immediate"]]
    assert others.startswith("Node 10, Node 26:") and "cut its drain short" in others
    assert usual.startswith("Node 24:")


def test_compare_takes_any_hosts(tmp_path):
    code = "process.nextTick(console.log, 'tick'); queueMicrotask(() => console.log('job'))"
    (tmp_path / "a.mjs").write_text(code)
    done = evtui("compare", tmp_path / "a.mjs", "--host", "node26", "--host", "node")
    assert "Where Node 26 prints “tick”, Node 24 prints “job”." in done.stdout
    assert "Node 10" not in done.stdout


@pytest.mark.parametrize("seed", [*range(4), *thorough(*range(4, 12))])
@pytest.mark.parametrize("host", ["node", "node10", "browser"])
def test_the_default_schedule_is_the_plain_run(host, seed):
    for code in racing_program(seed, host), generate(seed, host, timed=True):
        plain = launch(code, host)
        scheduled = plain._replace(schedule=Schedule(plain.jitter))
        assert printed(replay_of(scheduled)) == printed(replay_of(plain))


def test_a_host_that_lacks_an_api_says_which():
    said = evtui("compare", "-", code="queueMicrotask(() => {}); setImmediate(() => {})").stdout
    assert "Node 10 stops early: it has no queueMicrotask." in said
    assert "Browser stops early: it has no setImmediate." in said
