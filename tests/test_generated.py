"""Generated programs print on the model what they print on the real runtime."""

from tests.support.generator import generate
from tests.support.io_generator import module_graph, socket_program, stream_program
from tests.support.model import printed, record


def pytest_generate_tests(metafunc):
    programs = metafunc.config.getoption("programs")
    is_node = metafunc.function is test_node
    metafunc.parametrize("seed", range(programs if is_node else programs // 2))


def test_node(seed, real_node):
    code = generate(seed)
    replay = record(code)
    assert {"stdout": printed(replay), "exit": replay.trace.ending.exit_code} == real_node(code)


def test_streams(seed, real_node):
    code = stream_program(seed)
    assert printed(record(code)) == real_node(code)["stdout"]


def test_sockets(seed, real_node):
    code = socket_program(seed)
    assert printed(record(code)) == real_node(code)["stdout"]


def test_module_graphs(seed, real_node, tmp_path):
    for name, code in module_graph(seed).items():
        (tmp_path / name).write_text(code)
    assert printed(record(tmp_path / "m0.mjs")) == real_node(tmp_path / "m0.mjs")["stdout"]


def test_node10(seed, real_node10):
    code = generate(seed, "node10")
    assert printed(record(code, "node10")) == real_node10(code)["stdout"]


def test_browser(seed, real_browser):
    code = generate(seed, "browser")
    assert printed(record(code, "browser")) == real_browser(code)["stdout"]
