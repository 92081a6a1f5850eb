"""What `explore`, `check` and `compare` conclude is true."""

import json
import os
import re

import pytest

from evtui.analysis.findings import findings
from evtui.analysis.history import History
from evtui.model.racing.choices import Gap
from evtui.model.schedules import Skew
from evtui.wording.findings import finding_words
from tests.conftest import node_command, thorough
from tests.support.guarantees import of_model, of_real_node
from tests.support.model import evtui, explored, launch, printed, record, replay_of
from tests.support.race_generator import heavy_program, racing_program

SORT = "Array.from({length: 4e5}, (_, i) => (i * 7919) % 100003).sort()"
TIMER_AND_IMMEDIATE = (
    "setTimeout(() => console.log('timeout'), 10); setImmediate(() => console.log('immediate'));\n"
)
BOTH = "setTimeout(() => {0}('a')); setImmediate(() => {0}('b'))"


def outputs(code, host="node"):
    search = explored(code, host)
    assert not search.gap
    return sorted(" ".join(outcome.stdout.split()) for outcome in search.outcomes)


def found_in(code, host="node"):
    replay = record(code, host)
    return [
        f"{each.site.line}: {': '.join(finding_words(replay.trace, each))}"
        for each in findings(History(replay))
    ]


@pytest.mark.parametrize(
    "work",
    [
        SORT,
        "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(31)",
        SORT.replace("sort()", "sort((a, b) => a - b)").replace("4e5", "1e6"),
        "let a = []; for (let i = 0; i < 25e3; i++) a = [...a, i]",
        "/(a+)+$/.test('a'.repeat(24) + '!')",
        "const a = JSON.stringify(Array(9e3).fill({})); for (n = 800; n--; ) JSON.parse(a)",
    ],
    ids=["sort", "calls", "comparator", "spread", "regular expression", "many short calls"],
)
def test_heavy_work_takes_time(work):
    assert printed(record(TIMER_AND_IMMEDIATE + work)) == "timeout\nimmediate\n"


def test_heavy_work_is_timed_and_its_schedule_replays_the_same_reading():
    code = f"console.time(); {SORT}; console.timeEnd()"
    (outcome,) = explored(code).outcomes
    assert not outcome.stdout.startswith("default: 0")
    again = launch(code).with_schedule(outcome.launch.schedule_id)
    assert printed(replay_of(again)) == outcome.stdout


def test_a_light_program_is_never_measured():
    for seed in range(20):
        for host in "node", "browser":
            assert record(racing_program(seed, host), host).trace.measured().known == ()


def test_the_search_lets_work_vary_by_a_factor():
    work = "require('crypto').pbkdf2Sync('a', 'b', 2e5, 8, 'sha256')"  # 22 ms, by its rounds.
    code = f"require('crypto'); {TIMER_AND_IMMEDIATE}{work}"
    both = ["immediate timeout", "timeout immediate"]
    assert outputs(code) == outputs(code.replace("10)", "50)")) == both
    assert outputs(code.replace("10)", "90)")) == both[:1]


def test_a_wait_after_heavy_work_keeps_the_faster_machines():
    code = """require('crypto'); const log = (text, ms) => setTimeout(console.log, ms, text)
    log('a', 50); log('b', 70)
    require('crypto').pbkdf2Sync('a', 'b', 2e5, 8, 'sha256'); log('c', 55)"""
    assert outputs(code) == ["a b c", "a c b"]


@pytest.mark.parametrize(
    ("code", "possible"),
    [
        (
            "setTimeout(console.log, Date.now() % 2 ? 10 : 50, 'a');"
            "setTimeout(console.log, 30, 'b')",
            ["a b", "b a"],
        ),
        (
            "const t = Date.now(); console.log('worker', Date.now() > t ? 2 : 1)",
            ["worker 1", "worker 2"],
        ),
        ("console.log(new Date().getFullYear() > 2025)", ["false", "true"]),
        ("console.log(Date.now() === Date.now())", ["false", "true"]),
        (
            "const t = performance.now();"
            "setTimeout(() => console.log(performance.now() - t < 9.5), 10)",
            ["false", "true"],
        ),
        ("console.log(new Date().getUTCHours() < 18 ? 'day' : 'evening')", ["day", "evening"]),
        (
            "const t = Date.now(); while (Date.now() - t < 9); console.log(Date.now() - t >= 9)",
            ["true"],
        ),
    ],
)
def test_readings_of_the_clock_vary(code, possible):
    assert outputs(code) == possible


def test_a_skewed_schedule_has_an_id_that_replays():
    other = explored("console.log(Date.now() === Date.now())").outcomes[1]
    assert other.launch.schedule.skew != Skew()
    assert printed(replay_of(other.launch.with_schedule(other.launch.schedule_id))) == "false\n"


def test_printed_times_are_no_other_order_but_other_numbers_are():
    timed = "const t = performance.now(); console.time();" + BOTH.format("tell")
    silent = "function tell(name) { if (name > 'a') console.timeLog(), console.log(new Date) }"
    assert len(outputs(f"{silent}; {timed}")) == 1
    counting = "let n = 0; function tell(name) { n++; if (name > 'a') console.log(n, Date.now()) }"
    assert [text.split()[0] for text in outputs(f"{counting}; {timed}")] == ["1", "2"]


@pytest.mark.parametrize(
    ("code", "is_random"),
    [
        ("const { random } = Math; random()", True),
        ("const name = 'randomUUID'; require('crypto')[name]()", True),
        ("// Math.random\nif (false) Math.random()", False),
    ],
)
def test_randomness_is_noticed_when_it_is_used(code, is_random):
    assert explored(code).gap is (Gap.UNVARIED_VALUES if is_random else None)


@pytest.mark.parametrize(
    ("code", "field"),
    [
        (BOTH.format("console.error"), "stderr"),
        (BOTH.format("require('fs').writeFileSync.bind(0, 'out.tmp')"), "files"),
        (
            "<p id=p></p><script>setTimeout(() => p.textContent = 'timer', 5);"
            " requestAnimationFrame(() => p.textContent = 'frame')</script>",
            "page",
        ),
    ],
)
def test_an_outcome_is_all_that_a_program_did(code, field):
    done = evtui("explore", "-", "--json", code=code)
    one, other = json.loads(done.stdout)["outcomes"]
    assert (done.returncode, one["stdout"]) == (1, other["stdout"])
    assert one[field] != other[field]


def test_the_order_between_the_two_streams_counts():
    code = "setTimeout(() => console.log('a')); setImmediate(() => console.error('b'))"
    assert "> a\n  [stderr] b" in evtui("explore", "-", code=code).stdout
    assert "only this run's" in evtui("why", "-", "a", "b", code=code).stdout


def test_a_count_from_a_search_that_was_cut_short_says_at_least():
    code = f"{BOTH.format('console.log')}; Math.random()"
    assert "has at least 2 possible" in evtui("check", "-", code=code).stdout


def test_two_lines_of_one_callback_can_swap():
    code = "const seen = []; process.on('exit', () => seen.forEach((each) => console.log(each)));"
    said = evtui("why", "-", "a", "b", code=code + BOTH.format("seen.push")).stdout
    assert "only this run's" in said


def test_a_real_file_is_older_than_one_that_the_program_writes(tmp_path):
    path = tmp_path / "program.js"
    path.write_text(
        "const fs = require('fs'); fs.writeFileSync('cache', '');"
        "console.log(fs.statSync('cache').mtimeMs > fs.statSync(__filename).mtimeMs)"
    )
    assert evtui("run", path).stdout == "true\n"


def test_the_model_sees_the_environment_and_its_arguments():
    code = "console.log(process.env.DELAY, process.argv.slice(2))"
    done = evtui("run", "-", "--", "-x", "二", code=code, env=os.environ | {"DELAY": "100"})
    assert done.stdout == "100 [ '-x', '二' ]\n"
    assert evtui("run", "-", "--", "-x", code="document").returncode == 2


def test_compare_names_a_missing_api_only_if_it_ended_the_run():
    caught = "try { missing() } catch (error) { console.error(error) } console.log('done')"
    assert evtui("compare", "-", code=caught).stdout.endswith("All four print the same.\n")
    said = evtui("compare", "-", code="misspelt()").stdout
    assert "nothing caught ReferenceError: misspelt" in said and " no misspelt" not in said


def test_compare_tells_a_race_from_a_difference():
    assert "That is a race" in evtui("compare", "race").stdout
    assert "That is a race" not in evtui("compare", "node-10").stdout


@pytest.mark.parametrize(
    ("code", "host", "finding"),
    [
        ("\nsetTimeout(() => { null.x })", "node", r"2: uncaught error: .*TypeError: Cannot read"),
        ("\nsetTimeout(() => { throw Error('no') })", "browser", "2: uncaught error: .*Error: no"),
        ("function f() {\n  return null\n}\nf().x", "node", "4: uncaught error"),
        ("function f() {\n  return null\n}\nf().x", "browser", "4: uncaught error"),
        ("setTimeout(() => {\n  throw 5\n})", "node", "2: uncaught error"),
        ("process.on('uncaughtException', () => {}); throw 1", "node", None),
        ("onerror = () => true; throw 1", "browser", None),
        (f"setTimeout(() => {{}}, 10)\n{SORT.replace('4e5', '1e6')}", "node", "2: blocked loop"),
        (
            "const t = Date.now(); while (Date.now() - t < 100);\n"
            "setImmediate(() => {}); console.log('ready')",
            "node",
            None,
        ),
        (
            "setTimeout(() => {}, 5); (async () => { for (let i = 0; i < 9; i++) {\n"
            "await null; for (const t = Date.now(); Date.now() - t < 20; ); } })()",
            "node",
            r"\d: blocked loop: 10 callbacks",
        ),
        (
            "setInterval(() => {}, 400).unref()\nsetTimeout(() => {}, 1500); console.log('done')",
            "node",
            "2: late exit",
        ),
    ],
)
def test_findings(code, host, finding):
    found = found_in(code, host)
    assert len(found) == bool(finding)
    assert not finding or re.match(finding, found[0])


@pytest.mark.parametrize("is_live", [False, True])
def test_a_stuck_import_names_its_cycle(tmp_path, is_live):
    (tmp_path / "lib").mkdir()
    (tmp_path / "app.mjs").write_text("export const a = 1\nawait import('./lib/routes.mjs')")
    (tmp_path / "lib/routes.mjs").write_text("import { a } from '../app.mjs'")
    live = ["--live", "--node", node_command(24)] if is_live else []
    said = evtui("check", *live, tmp_path / "app.mjs").stdout
    assert said.startswith("app.mjs:2: await never resumes")
    assert said.endswith("app.mjs → lib/routes.mjs → app.mjs\n")


@pytest.mark.parametrize("seed", [2, 8, *thorough(11, 13)])
def test_real_nodes_outcome_is_among_ours(tmp_path, seed):
    """With the jitter of a busy machine."""
    node_command(24)
    path = tmp_path / "program.js"
    path.write_text(heavy_program(seed))
    search = explored(path, jitter=200)
    assert of_real_node(path) in [of_model(outcome) for outcome in search.outcomes]


def test_work_after_a_wait_for_the_clock_is_measured():
    code = """for (const end = Date.now() + 10; Date.now() < end; );
    const t = Date.now(); JSON.parse(JSON.stringify(Array(1e6).fill({ a: 1, b: 'text' })))
    console.log(Date.now() - t > 0)"""
    assert {printed(record(code)) for _ in range(3)} == {"true\n"}


@pytest.mark.parametrize(
    ("delay", "work"),
    [
        (20, "for (let i = 0; i < 200; i++) require('fs').writeFileSync('/tmp/a', 'a')"),
        (10, "for (let i = 0; i < 200; i++) require('fs').statSync('/')"),
        (8, "try { require('assert').deepStrictEqual({ a: 1 }, { a: 2 }) } catch {}"),
    ],
    ids=["writes", "stats", "assertion"],
)
def test_library_work_can_make_a_later_timer_lose(delay, work):
    found = explored(f"setTimeout(console.log, {delay}, 1); {work}; setTimeout(console.log, 1, 2)")
    assert {each.stdout for each in found.outcomes} == {"1\n2\n", "2\n1\n"}
