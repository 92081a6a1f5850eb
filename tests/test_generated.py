"""Generated programs print on the model what they print on the real runtime."""

from tests.support.generator import generate
from tests.support.model import printed, record


def pytest_generate_tests(metafunc):
    programs = metafunc.config.getoption("programs")
    is_node = "real_node" in metafunc.fixturenames
    metafunc.parametrize("seed", range(programs if is_node else programs // 2))


def test_node(seed, real_node):
    code = generate(seed)
    replay = record(code)
    assert {"stdout": printed(replay), "exit": replay.trace.ending.exit_code} == real_node(code)


def test_browser(seed, real_browser):
    code = generate(seed, "browser")
    assert printed(record(code, "browser")) == real_browser(code)["stdout"]
