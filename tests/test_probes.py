"""Random statements give the same result with probes as on the bare V8."""

import random
import re

import pytest
from py_mini_racer import MiniRacer

from evtui.launch import Live
from tests.conftest import node_command
from tests.support.model import launch, printed, record, replay_of

# $s is a statement, $e an expression, $; the end of a statement, and $l a fresh label.
RULES = {
    "s": [
        *("out($e)$;", "n = $e$;", "{ $s $s }", "if ($e) $s", "if ($e) $s else $s", ";"),
        "for (let i = 0; i < 2; i++) $s",
        "for (var v of [$e, $e]) { out(v)$; $s }",
        "for (const key in { a: 1, b: 2 }) { if ($e) continue$; $s }",
        "{ let k = 0$; while (k++ < 2) $s }",
        "do { $s } while (0)$;",
        "$l: for (;;) { $s\nbreak $l$; }",
        "switch ($e) { case 1: $s\ndefault: $s\nbreak; case 2: $s }",
        "try { $s\nthrow $e$; } catch (error) { out(error)$; } finally { $s }",
        "try { null.x } catch { $s }",
        "{ out(typeof hoisted)$; function hoisted() { $s } hoisted()$; }",
        "{ let [a = $e, ...rest] = [undefined, $e]$; out(a + rest)$; }",
        "/* a comment */ $s // another\n",
        "{ class A { x = $e\n static y = $e; static { $s } get z() { return $e } }"
        " out(new A().z + A.y)$; }",
    ],
    "e": [
        *("n++", "n % 3", "($e, $e)", "($e ? $e : $e)", "`<${$e}>`", "(typeof $e)"),
        "(() => $e)()",
        "(function () { $s\nreturn $e })()",
        "(function (a = $e, { b = $e } = {}) { return a + b })()",
        "[...(function* () { yield $e$; $s\nyield* [$e] })()].join()",
        "({ method() { return $e } }).method()",
        "(function named() { return named.name + (x => x).toString() })()",
        "eval('1; if (n) { 2 } else 3')",
    ],
    ";": [";", ";\n", "\n;"],
}
LEAVES = {"s": "out(n++);", "e": "n++", ";": ";"}


def program(seed):
    rng = random.Random(seed)

    def fill(template, depth):
        template = template.replace("$l", f"l{rng.randrange(10**6)}")

        def expand(hole):
            return fill(rng.choice(RULES[hole[1]]) if depth else LEAVES[hole[1]], depth - 1)

        return re.sub(r"\$([se;])", expand, template)

    body = fill("$s\n" * 8, 4)
    return f"let n = 0, seen = '';\nconst out = (value) => {{ seen += `${{value}} ` }};\n{body};\n"


@pytest.mark.parametrize("seed", range(30))
def test_on_the_model(seed):
    with MiniRacer() as bare:
        expected = bare.eval(f"{program(seed)}seen")
    assert printed(record(f"{program(seed)}console.log(seen)")) == f"{expected}\n"


@pytest.mark.parametrize("seed", range(30, 45))
def test_on_real_node(seed, real_node, tmp_path):
    path = tmp_path / "a.js"
    path.write_text(f"{program(seed)}console.log(seen)")
    replay = replay_of(launch(path)._replace(live=Live(node_command(24))))
    assert replay.trace.sites and printed(replay) == real_node(path)["stdout"] != ""
