"""Random programs that keep their own account of who queued each callback, where and how.

Each callback prints its name first. The account is printed with it, so it needs nothing of evtui's.
"""

import json
import random
from itertools import count
from typing import NamedTuple

PROMISES = 4
PRELUDE = f"""let current = 'main', clock = 0;
const facts = {{}}, pass = (value) => {{
  return value;
}};
const queued = (name, queue, how, line, rejected = false) =>
  facts[name] = {{ by: current, queue, how, line, rejected, queued: ++clock }};
const ran = (name) =>
  console.log(JSON.stringify({{ name: current = name, ...facts[name], ran: ++clock }}));
const P = Array.from({{ length: {PROMISES} }}, () =>
  ({{ ...Promise.withResolvers(), waiters: [] }}));
for (const each of P) each.promise.catch(Object);
const watch = (p, name, line) => p.done
  ? queued(name, 'microtasks', 'found settled', line, p.rejected) : p.waiters.push(name);
const settle = (p, how, line, rejected) => {{
  if (p.done) return;
  Object.assign(p, {{ done: true, rejected }});
  for (const name of p.waiters) queued(name, 'microtasks', how, line, rejected);
}};"""
PACKAGE = """exports.tick = (f) => process.nextTick(function inner() { process.nextTick(f); });
exports.timer = (f) => setTimeout(function inner() { process.nextTick(f); }, 1);
exports.immediate = (f) => setImmediate(function inner() { queueMicrotask(f); });
exports.file = (f) => require('fs').stat('.', function inner() { process.nextTick(f); });
"""
CALLS = {
    "microtasks": "queueMicrotask",
    "timers": "setTimeout",
    "ticks": "process.nextTick",
    "immediates": "setImmediate",
}


class Fact(NamedTuple):
    name: str
    by: str
    queue: str
    how: str
    line: int | None
    rejected: bool
    queued: int
    ran: int


def facts_in(output):
    return [Fact(**json.loads(line)) for line in output.splitlines()]


def witness(seed, has_node=True, has_package=False):
    writer = _Writer(random.Random(seed), has_node, has_package)
    writer.schedule(2)
    writer.body(3, is_async=False, length=7)
    return "\n".join(writer.lines)


class _Writer:
    def __init__(self, rng, has_node, has_package):
        self.rng, self.numbers, self.lines = rng, count(), PRELUDE.split("\n")
        self.queues = list(CALLS)[: 4 if has_node else 2]
        self.forms = [self.schedule, self.then, self.settle, self.settle, self.call, self.chain]
        self.forms += [self.hide] * has_package

    def add(self, text):
        self.lines.append(text.replace("LINE", str(len(self.lines) + 1)))

    def name(self):
        return f"c{next(self.numbers)}"

    def promise(self):
        return f"P[{self.rng.randrange(PROMISES)}]"

    def body(self, depth, is_async, length=2):
        for _ in range(length if depth else 0):
            self.rng.choice(self.forms + [self.wait] * 4 * is_async)(depth - 1)

    def callback(self, name, depth):
        self.add(f"ran('{name}');")
        self.body(depth, is_async=False)

    def schedule(self, depth):
        name, queue = self.name(), self.rng.choice(self.queues)
        call = f"{CALLS[queue]}(pass(function {name}() {{"
        self.add(f"queued('{name}', '{queue}', 'scheduled', LINE); {call}")
        self.callback(name, depth)
        self.add("}));")

    def hide(self, depth):
        name, way = self.name(), self.rng.choice(["tick", "timer", "immediate", "file"])
        call = f"require('hider').{way}(function {name}() {{"
        self.add(f"queued('{name}', 'hidden', '{way}', LINE); {call}")
        self.callback(name, depth)
        self.add("});")

    def then(self, depth):
        name, promise = self.name(), self.promise()
        self.add(f"function {name}() {{")
        self.callback(name, depth)
        self.add("}")
        self.add(f"watch({promise}, '{name}', LINE); {promise}.promise.then(pass({name}), {name});")

    def settle(self, _):
        promise, rejects = self.promise(), self.rng.random() < 0.3
        call = f"{promise}.{'reject' if rejects else 'resolve'}(pass(1));"
        self.add(f"settle({promise}, 'settled', LINE, {json.dumps(rejects)}); {call}")

    def finish(self, result):
        throws = self.rng.random() < 0.3
        self.add(f"settle({result}, 'returned', null, {json.dumps(throws)});")
        self.add("if (clock >= 0) throw 1;" if throws else "pass(0);")

    def follow(self, result, depth):
        name = self.name()
        self.add(f"function {name}() {{")
        self.callback(name, depth)
        self.add("}")
        self.add(f"watch({result}, '{name}', LINE); {result}.promise.then({name}, {name});")

    def chain(self, depth):
        name, result = self.name(), f"result{next(self.numbers)}"
        self.add(f"const {result} = {{ waiters: [] }};")
        self.add(f"queued('{name}', 'microtasks', 'found settled', LINE + 2);")
        self.add(f"{result}.promise = Promise.resolve()")
        self.add(f"  .then(function {name}() {{")
        self.callback(name, depth)
        self.finish(result)
        self.add("});")
        self.follow(result, depth)

    def call(self, depth):
        result = f"result{next(self.numbers)}"
        self.add(f"const {result} = {{ waiters: [] }};")
        self.add(f"{result}.promise = (async () => {{")
        self.body(depth, is_async=True)
        self.finish(result)
        self.add("})();")
        self.follow(result, depth)

    def wait(self, _):
        name, promise = self.name(), self.promise()
        if self.rng.random() < 0.3:
            self.add(f"queued('{name}', 'microtasks', 'found settled', LINE); await pass(0);")
        else:
            self.add(
                f"watch({promise}, '{name}', LINE); try {{ await {promise}.promise; }} catch {{}}"
            )
        self.add(f"ran('{name}');")
