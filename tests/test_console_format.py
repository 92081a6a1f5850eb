"""`console.log` lays out generated values as real Node does."""

import random

import pytest

from tests.support.model import printed, record

LEAVES = """
    1; -0; 1.5e21; NaN; 10n; null; undefined; true; Symbol('s'); 'a'; "it's"; 'a\\nb'; '中文';
    'x'.repeat(30); 'a long line of words\\n'.repeat(5); /a+/gi; new Date(0); function f() {};
    () => {}; async function g() {}; async () => {}; function* h() {}; class A extends Map {};
    new Number(3); new String('s'); new WeakSet(); new Uint8Array(3); new Promise(() => {});
    Array(3); [1, , 3]; Object.create(null); new (class Point { x = 1 })(); (function* () {})();
    Array.from({ length: 30 }, (_, i) => i * 37); Array(120).fill('ab');
    { get a() {}, set b(_) {} }; new ArrayBuffer(2); Math.max
"""
CONTAINERS = [
    "[%s]",
    "[%s, %s, %s]",
    "[%s, %s, %s, %s, %s, %s, %s]",
    "{ a: %s }",
    "{ first: %s, 'two words': %s, [Symbol('k')]: %s }",
    "new Map([[%s, %s]])",
    "new Set([%s, %s])",
    "Promise.resolve(%s)",
    "Object.assign(new (class Box {})(), { inside: %s })",
    "Object.assign([%s], { extra: %s })",
    "((it) => (it.self = it))({ value: %s })",
]
FORMATS = ["", "", "", "'%s', ", "'%d %s', ", "'%O', ", "'a %% %i', ", "'%c%f', "]


def value(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice([leaf.strip() for leaf in LEAVES.split(";")])
    shape = rng.choice(CONTAINERS)
    return shape % tuple(value(rng, depth - 1) for _ in range(shape.count("%s")))


@pytest.mark.parametrize("seed", range(5))
def test_values(seed, real_node):
    rng = random.Random(seed)
    calls = (
        f"console.log({rng.choice(FORMATS)}{value(rng, rng.randint(0, 4))})" for _ in range(150)
    )
    code = "\n".join(f"try {{ {call} }} catch (e) {{ console.log(e.name) }}" for call in calls)
    assert printed(record(code)).splitlines() == real_node(code)["stdout"].splitlines()
