"""Programs whose output was recorded on real Node 24 and Chromium, and the shipped scenarios.

Beside each program, a JSON file lists every outcome seen on each host, commonest first.
"""

import json
from pathlib import Path

import pytest

from evtui.source.files import scenarios
from tests.support.model import printed, record

ATTEMPTS = 5
"""A busy machine can make a real timer late."""

RECORDED = [
    pytest.param(host, path.read_text("utf-8"), outcomes, id=f"{host}-{path.stem}")
    for path in sorted(Path(__file__).with_name("programs").glob("*.js"))
    for host, outcomes in json.loads(path.with_suffix(".json").read_text("utf-8")).items()
]
SCENARIOS = [
    pytest.param(host, code, id=f"{host}-{name}")
    for name, path in scenarios().items()
    for code in [path.read_text("utf-8")]
    for host in (["node"] if "(Node only.)" in code else ["node", "browser"])
]


def on_model(code, host):
    replay = record(code, host)
    status = {"exit": replay.trace.ending.exit_code} if host == "node" else {}
    return {"stdout": printed(replay), **status}


def really_happens(request, host, code, outcomes):
    run = request.getfixturevalue(f"real_{host}")
    options = [{"patience": 3 * 2**n} if host == "browser" else {} for n in range(ATTEMPTS)]
    return any(run(code, **option) in outcomes for option in options)


@pytest.mark.parametrize(("host", "code", "outcomes"), RECORDED)
def test_model_gives_a_recorded_outcome(host, code, outcomes):
    assert on_model(code, host) in outcomes


@pytest.mark.parametrize(("host", "code", "outcomes"), RECORDED)
def test_real_runtime_still_gives_a_recorded_outcome(request, host, code, outcomes):
    assert really_happens(request, host, code, outcomes)


@pytest.mark.parametrize(("host", "code"), SCENARIOS)
def test_scenario_prints_what_the_real_runtime_prints(request, host, code):
    assert really_happens(request, host, code, [on_model(code, host)])
