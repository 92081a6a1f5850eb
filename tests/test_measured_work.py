"""Only heavy work moves the clock. Lighter work widens the search, and noise does neither."""

import json

import pytest

from evtui import platforms
from evtui.analysis.exploration import Exploration
from evtui.model.recorder import ModelRecorder
from evtui.model.schedules import HEAVY_WORK_MS, Measurements, Schedule, digest
from evtui.model.simulation import Simulation
from evtui.model.vm.stopwatch import Stopwatch
from evtui.model.work_profile import WorkSample, profiles_disagree
from evtui.trace.replay import Replay
from tests.benchmarks.repeatability import LOCALES
from tests.support.model import evtui, explored, launch, printed, replay_of

RACE = "setTimeout(console.log, {}, 'A');\n{}setTimeout(console.log, 2, 'B')"
WORK = "globalThis.work;\n"
"""A statement to which a test gives a made-up measurement."""

measures_light_work = pytest.mark.skipif(
    platforms.shortest_measured_ms() >= HEAVY_WORK_MS, reason="Only heavy work is measured here."
)


def with_work(code, *milliseconds, schedule=None):
    """The launch, as if each `WORK` statement in turn had been measured at so much."""
    start = launch(code)._replace(measurements=Measurements(goes_on_from=None))
    trace = replay_of(start).trace
    lines = [n for n, line in enumerate(code.splitlines(keepends=True), 1) if line == WORK]
    sites = [n for n, site in enumerate(trace.sites) if site.line in lines and not site.name]
    steps = [step for step, site in enumerate(trace.steps["site"]) if site in sites]
    rows = tuple((step + 1, 0, each) for step, each in zip(steps, milliseconds, strict=True))
    return start._replace(schedule=schedule, measurements=Measurements(rows, None))


def orders_with_work(code, *milliseconds):
    """What the usual schedule prints, and each schedule that differs from it in one choice."""
    usual = with_work(code, *milliseconds, schedule=Schedule(3))
    with ModelRecorder(usual._replace(is_explored=True)) as worker:
        worker.tell(usual)
        choices = worker.hear().choices
    others = [((n, option),) for n, each in enumerate(choices) for option in range(1, each.options)]
    launches = [usual, *(usual._replace(schedule=Schedule(3, each)) for each in others)]
    return list(dict.fromkeys("".join(printed(replay_of(each)).split()) for each in launches))


@pytest.mark.parametrize(("milliseconds", "is_charged"), [(30, False), (60, True)])
def test_only_heavy_processor_time_reaches_the_default_run(monkeypatch, milliseconds, is_charged):
    read, readings = Stopwatch.read, []

    def read_with_extra_time(stopwatch, *arguments):
        readings.append(arguments)
        stopwatch._seconds = lambda: milliseconds / 1000 * (len(readings) > 1)
        return read(stopwatch, *arguments)

    monkeypatch.setattr(Stopwatch, "read", read_with_extra_time)
    start = launch(RACE.format(8, "/(a+)+$/.test('a'.repeat(22) + '!');\n"))
    replay = Replay(start.host)
    simulation = Simulation(start, replay.add)
    simulation.run()
    simulation.machine.close()
    assert len(readings) > 1
    assert bool(replay.trace.measured().known) == is_charged


@pytest.mark.parametrize(
    ("delay", "work", "orders"),
    [
        (15, [12], ["BA", "AB"]),
        (35, [12], ["BA", "AB"]),
        (50, [12], ["BA"]),
        (35, [40], ["AB", "BA"]),
        (8, [40], ["AB"]),
        (35, [20, 20], ["AB", "BA"]),
        (115, [20, 20], ["BA", "AB"]),
        (135, [20, 20], ["BA"]),
    ],
)
def test_light_work_only_widens_the_bounds_until_it_adds_up(delay, work, orders):
    assert orders_with_work(RACE.format(delay, WORK * len(work)), *work) == orders


def test_earlier_light_work_is_not_taken_for_a_part_of_the_statement_that_makes_it_heavy():
    assert "BA" in orders_with_work(WORK + RACE.format(10, WORK), 36, 6)


def test_light_work_does_not_add_up_across_a_sleep():
    code = f"{WORK}setTimeout(() => {{ const began = Date.now();\n{WORK}"
    code += "console.log(Date.now() - began) }, 100)"
    assert printed(replay_of(with_work(code, 30, 30))) == "0\n"


@measures_light_work
def test_loading_the_locales_is_a_race_and_each_id_replays():
    done = evtui("explore", "-", "--json", code=LOCALES)
    outcomes = json.loads(done.stdout)["outcomes"]
    assert (done.returncode, {each["stdout"] for each in outcomes}) == (1, {"B\nA\n", "A\nB\n"})
    for each in outcomes:
        again = evtui("run", "-", "--schedule", each["schedule"], code=LOCALES)
        assert again.stdout == each["stdout"]
    assert "only this run's" in evtui("why", "-", "B", "A", code=LOCALES).stdout


@measures_light_work
def test_work_that_a_process_does_once_counts_in_a_branch_of_the_search():
    code = f"""setTimeout(() => console.log('timeout'))
    setImmediate(() => {{ console.log('immediate'); setTimeout(() => {{ {LOCALES} }}, 200) }})"""
    assert len(explored(code).outcomes) == 4


@measures_light_work
def test_the_search_tries_a_clock_on_which_light_work_takes_its_time():
    code = "const t = Date.now(); (1234.5).toLocaleString(); console.log(Date.now() - t < 3)"
    assert "false\n" in {each.stdout for each in explored(code).outcomes}


@measures_light_work
def test_a_run_with_a_hiccup_is_repeated_and_gives_no_false_race(monkeypatch):
    code = RACE.format(15, WORK)
    hiccup = with_work(code, 12).measurements
    launch_for, hear, asked, heard = Exploration._launch_for, ModelRecorder.hear, [], []

    def launch_with_a_hiccup(exploration, trial):
        asked.append(trial)
        wanted = launch_for(exploration, trial)
        return wanted._replace(measurements=hiccup) if len(asked) == 2 else wanted

    def hear_with_a_hiccup(worker):
        heard.append(hear(worker))
        return heard[-1]._replace(profile=[WorkSample(3, 2, 12)] * (len(heard) == 2))

    monkeypatch.setattr(Exploration, "_launch_for", launch_with_a_hiccup)
    monkeypatch.setattr(ModelRecorder, "hear", hear_with_a_hiccup)
    assert [each.stdout for each in explored(code).outcomes] == ["B\nA\n"]


@pytest.mark.parametrize(
    ("one", "other", "disagree"),
    [
        ([(5, 1, 120)], [], True),
        ([(5, 1, 120)], [(9, 1, 70)], False),
        ([(5, 1, 120), (6, 2, 2000)], [(6, 2, 2000)], True),
        ([(5, 1, 1)], [], False),
        ([(2, 1, 120)], [], False),
        ([(5, site, 1) for site in range(50)], [], True),
    ],
)
def test_profiles_are_compared_by_statement_and_in_total(one, other, disagree):
    assert profiles_disagree(one, other, 3) == profiles_disagree(other, one, 3) == disagree


def test_an_id_from_when_light_work_moved_the_clock_is_refused():
    program = "node", "1", (), []
    old = f"{digest(program, (4, ['w4.0.12'])) >> 40:06x}-w4.0.12"
    assert "does not fit" in evtui("run", "-", "--schedule", old, code="1").stderr
