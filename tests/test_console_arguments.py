"""`console.log` prints an `arguments` object as each version of real Node does."""

import subprocess

import pytest

from tests.conftest import node_command
from tests.support.model import printed, record

PROGRAM = """function of() { return arguments }
function strict() { 'use strict'; return arguments }
const holed = of(1, 2)
delete holed[0]
console.log(of(1), of(), strict(1, 'x'), holed)
console.log(of(of(1)), [of()])
console.log(Object.assign(of(1), { extra: 2 }), Object.assign(of(), { extra: 2 }))
console.log({ a: { b: { c: of(1), d: of() } } })"""


@pytest.mark.parametrize(("host", "version"), [("node", 24), ("node26", 26), ("node10", 10)])
def test_arguments(host, version):
    ours = printed(record(PROGRAM, host))
    assert ours.startswith("[Arguments] { '0': 1 } [Arguments] {} ")
    assert ours == subprocess.check_output([node_command(version), "-e", PROGRAM], text=True)
