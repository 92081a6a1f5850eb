"""Generated programs print on the model what they print on the real runtime."""

from subprocess import TimeoutExpired

import pytest

from evtui.errors import EXIT_LIMIT
from tests.support.generator import generate
from tests.support.io_generator import module_graph, socket_program, stream_program
from tests.support.model import printed, record


def pytest_generate_tests(metafunc):
    programs = metafunc.config.getoption("programs")
    is_node = metafunc.function is test_node
    metafunc.parametrize("seed", range(programs if is_node else programs // 2))


@pytest.fixture(params=["node", "node26"])
def both_ways(request):
    """What the model and the real Node each do with a program."""
    real = request.getfixturevalue(f"real_{request.param}")

    def run(program):
        replay = record(program, request.param)
        exit_code = replay.trace.ending.exit_code
        try:
            return {"stdout": printed(replay), "exit": exit_code}, real(program)
        except TimeoutExpired:  # Node loops for ever, and the model must say so.
            return exit_code, EXIT_LIMIT

    return run


def test_node(seed, both_ways):
    model, real = both_ways(generate(seed))
    assert model == real


def test_streams(seed, both_ways):
    model, real = both_ways(stream_program(seed))
    assert model == real


def test_sockets(seed, both_ways):
    model, real = both_ways(socket_program(seed))
    assert model == real


def test_module_graphs(seed, both_ways, tmp_path):
    for name, code in module_graph(seed).items():
        (tmp_path / name).write_text(code)
    model, real = both_ways(tmp_path / "m0.mjs")
    assert model == real


def test_node10(seed, real_node10):
    code = generate(seed, "node10")
    assert printed(record(code, "node10")) == real_node10(code)["stdout"]


@pytest.mark.thorough
def test_browser(seed, real_browser):
    code = generate(seed, "browser")
    assert printed(record(code, "browser")) == real_browser(code)["stdout"]
