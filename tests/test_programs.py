"""Programs whose output was recorded on real Node and Chromium, and the shipped scenarios.

Beside each program, a JSON file lists every outcome seen on each host, commonest first.
"""

import json
from pathlib import Path

import pytest

from evtui.launch import Limits
from evtui.source.files import read_program, scenarios
from tests.support.model import printed, record

ATTEMPTS = 5
"""A busy machine can make a real timer late."""


def hosts_of(scenario):
    if read_program(str(scenario), None, Limits()).host.has_page:
        return ["browser"]
    return ["node"] if "(Node only.)" in scenario.read_text("utf-8") else ["node", "browser"]


def cases_of(path):
    recorded = json.loads(path.with_suffix(".json").read_text("utf-8"))
    for host, outcomes in recorded.items():
        repeats_node = host != "node" and outcomes == recorded.get("node")
        marks = pytest.mark.thorough if repeats_node else ()
        yield pytest.param(host, path, outcomes, id=f"{host}-{path.stem}", marks=marks)


PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.*"))
RECORDED = [case for path in PROGRAMS if path.suffix != ".json" for case in cases_of(path)]
SCENARIOS = [
    pytest.param(host, path, id=f"{host}-{name}")
    for name, path in scenarios().items()
    for host in ("node", "browser")
    if host in hosts_of(path)
]


def on_model(path, host):
    replay = record(path, host)
    status = {"exit": replay.trace.ending.exit_code} if host != "browser" else {}
    return {"stdout": printed(replay), **status}


def really_happens(request, host, path, outcomes):
    run = request.getfixturevalue(f"real_{host}")
    options = [{"patience": 3 * 2**n} if host == "browser" else {} for n in range(ATTEMPTS)]
    return any(run(path, **option) in outcomes for option in options)


@pytest.mark.parametrize(("host", "path", "outcomes"), RECORDED)
def test_model_gives_the_commonest_outcome(host, path, outcomes):
    assert on_model(path, host) == outcomes[0]


@pytest.mark.runtime_only
@pytest.mark.parametrize(("host", "path", "outcomes"), RECORDED)
def test_real_runtime_still_gives_a_recorded_outcome(request, host, path, outcomes):
    assert really_happens(request, host, path, outcomes)


@pytest.mark.parametrize(("host", "path"), SCENARIOS)
@pytest.mark.thorough
def test_scenario_prints_what_the_real_runtime_prints(request, host, path):
    assert really_happens(request, host, path, [on_model(path, host)])
