"""Random programs about the event loop. Each callback logs a label of its own."""

import random
import re
from itertools import count

# A hole is filled by its rule: $b a body, $a an async body, $g an async generator's body,
# $f a callback, $p a promise, $v any value, $i an async iterable, $n a fresh label.
SHARED = {
    "statement": [
        "queueMicrotask($f);",
        "$p;",
        "$p.then($f).then($f);",
        "$p.then($f, $f);",
        "$p.catch($f).finally($f);",
        "$p.then((value) => log($n, value), (error) => log($n, 'error', error));",
        "(async () => { $a })();",
        "{ const p = $p; p.then($f); p.then($f); }",
        "{ const { promise, resolve } = Promise.withResolvers(); promise.then($f);"
        " later(() => resolve($v)); }",
        "{ const it = $i; it.next().then($f, $f); it.next().then($f, $f); it.next().then($f); }",
        "{ const it = $i; it.next().then($f, $f); it.return($v).then($f, $f); }",
        "{ const it = $i; it.throw($n).then($f, $f); it.next().then($f); }",
        "{ const it = $i; it.next().then(() => it.throw($n)).then($f, $f); }",
        "later($f);",
    ],
    "async": [
        "await $v;",
        "log($n, await $p);",
        "await (async () => { $a })();",
        "try { $a await $v; } catch (error) { log($n, error); } finally { $a }",
        "for await (const item of $i) { log($n, item); $a }",
        "for await (const item of $i) { log($n, item); break; }",
        "for await (const item of [$v, $v]) log($n, item);",
        "for (const item of [$v, $v]) await item;",
        "{ await using it = { async [Symbol.asyncDispose]() { $a } }; $a }",
        "{ await using it = { [Symbol.dispose]() { log($n); } }; }",
        "if (await $v) return $v;",
    ],
    "generator": [
        "yield $v;",
        "log($n, yield $v);",
        "yield* $i;",
        "yield* [$v, $v];",
        "try { yield $v; $g } finally { $g }",
        "try { yield* $i; } catch (error) { log($n, error); }",
    ],
    "f": [
        "() => { $b }",
        "function () { $b return $v; }",
        "async () => { $a }",
        "async function () { $a return $v; }",
        "(value) => log($n, value)",
    ],
    "p": [
        "Promise.resolve($v)",
        "Promise.reject($n)",
        "new Promise((resolve) => { $b resolve($v); })",
        "new Promise((resolve) => later(() => resolve($v)))",
        "new Promise((_, reject) => later(() => reject($n)))",
        "(async () => $v)()",
        "(async () => { $a throw $n; })()",
        "({ async method() { $a return $v; } }).method()",
        "$p.then($f)",
        "$p.then()",
        "$p.then(() => { throw $n; })",
        "$p.catch($f)",
        "$p.finally($f)",
        "Promise.all([$v, $v])",
        "Promise.allSettled([$v, $v]).then((all) => all.map((each) => each.status))",
        "Promise.race([$v, $v])",
        "Promise.any([$v, $v]).catch((error) => error.errors)",
        "Promise.try($f)",
        "Array.fromAsync($i)",
        "Array.fromAsync([$v, $v], $f)",
        "Subclass.resolve($v)",
    ],
    "v": [
        "$n",
        "$p",
        "$p",
        "({ then(resolve) { log($n); resolve($v); } })",
        "({ then(resolve) { later(() => resolve($n)); } })",
        "({ then(_, reject) { reject($n); } })",
    ],
    "i": ["(async function* () { $g })()", "(async function* () { $g $g return $v; })()"],
}
LEAVES = {
    "f": "() => log($n)",
    "p": "Promise.resolve($n)",
    "v": "$n",
    "i": "(async function* () { yield $n; })()",
}
NODE = [
    "process.nextTick($f);",
    "process.nextTick($f);",
    "setImmediate($f);",
    "setImmediate($f);",
    "handles.push(setImmediate($f));",
    "clearImmediate(handles.shift());",
    "later(() => { $b throw $n; });",
    "process.nextTick(() => { $b throw $n; });",
]
BROWSER = [
    "setTimeout($f);",
    "setTimeout($f, 0);",
    "handles.push(setTimeout($f));",
    "clearTimeout(handles.shift());",
    "later(() => { $b throw $n; });",
    "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = $f;"
    " port2.postMessage(1); port2.postMessage(2); }",
    "addEventListener('message', $f, { once: true }); postMessage(0);",
    "scheduler.postTask($f);",
    "scheduler.postTask($f, { priority: 'user-blocking' }).then($f, $f);",
    "scheduler.postTask($f, { priority: 'background' });",
    "scheduler.yield().then($f);",
    "{ const target = new EventTarget(); target.addEventListener('x', $f);"
    " target.addEventListener('x', $f); target.dispatchEvent(new Event('x')); }",
    "{ const outer = element(), inner = outer.appendChild(element()); outer.onclick = $f;"
    " outer.addEventListener('click', $f, true); inner.onclick = $f; inner.click(); }",
    "{ const node = element(); new MutationObserver($f).observe(node, { attributes: true });"
    " node.id = $n; later(() => { node.title = $n; $b }); }",
    "button.addEventListener('click', $f);",
    "document.addEventListener('click', $f, { capture: true, once: true });",
    "{ const stop = new AbortController(); stop.signal.onabort = $f; later(() => stop.abort()); }",
]
# Their order depends on the real clock, so only the model is asked about them.
TIMED = [
    *(f"timers.push(setTimeout($f, {delay}));" for delay in (0, 1, 2, 5, 5, 10, 10, 30)),
    "{ let runs = 0; const id = setInterval(() => { if (++runs > 2) clearInterval(id); $b }, 4); }",
    "clearTimeout(timers.shift());",
    "timers.at(-1)?.unref?.();",
    "timers.pop()?.refresh?.();",
    "{ const start = Date.now(); while (Date.now() - start < 7); }",
]
TIMED_IN_A_PAGE = [
    "requestAnimationFrame($f);",
    "cancelAnimationFrame(requestAnimationFrame($f) - 1);",
    "requestIdleCallback($f);",
    "requestIdleCallback($f, { timeout: 3 });",
    "fetch('absent').then((response) => response.text()).then($f);",
    "{ const request = new XMLHttpRequest(); request.onreadystatechange = $f;"
    " request.open('GET', 'absent'); request.send(); }",
    "button.textContent = $n;",
]
WITH_IO = [
    "require('fs').stat('.', $f);",
    "require('fs').readFile('absent', $f);",
    "require('fs').writeFile('in-memory', 'x', $f);",
    "require('crypto').pbkdf2('a', 'b', 9000, 8, 'sha512', $f);",
    "require('net').connect('./absent.sock').on('error', $f).on('close', $f);",
    "{ const net = require('net'), server = net.createServer((s) => { s.end('x');"
    " server.close(); }); net.connect(server.listen().address().port)"
    ".on('data', $f).on('close', $f); }",
    "{ const { port1, port2 } = new MessageChannel(); port2.once('message', $f);"
    " port1.postMessage(1); port1.postMessage(2); }",
]
TOO_NEW = re.compile(
    r"using|withResolvers|allSettled|\.any|\.try|fromAsync|queueMicro|yield\*|Channel"
)
PRELUDE = """\
const handles = [], timers = [];
const log = (...values) => console.log(values.map(String).join(' '));
class Subclass extends Promise {}
"""
HOST_PRELUDES = {
    "node": """\
const later = setImmediate;
process.on('unhandledRejection', (reason) => log('unhandled', reason));
process.on('rejectionHandled', () => log('handled late'));
process.on('uncaughtException', (error) => log('uncaught', error));
""",
    "browser": """\
// click: button
const later = (callback) => setTimeout(callback);
const element = () => document.createElement('p');
const button = document.body.appendChild(document.createElement('button'));
addEventListener('error', (event) => log('uncaught', event.error));
addEventListener('unhandledrejection', (event) => log('unhandled', event.reason));
addEventListener('rejectionhandled', () => log('handled late'));
""",
}
HOST_PRELUDES["node10"] = HOST_PRELUDES["node"]


def generate(seed, host="node", timed=False):
    rng, labels = random.Random(seed), count(1)
    plain = SHARED["statement"] + (BROWSER if host == "browser" else NODE) + TIMED * timed
    plain += (TIMED_IN_A_PAGE if host == "browser" else WITH_IO) * timed
    bodies = {"b": plain, "a": SHARED["async"] * 4 + plain, "g": SHARED["generator"] * 9 + plain}
    bodies["g"] += SHARED["async"]

    def usable(templates):
        return [each for each in templates if host != "node10" or not TOO_NEW.search(each)]

    def fill(template, depth):
        return re.sub(r"\$(\w)", lambda hole: expand(hole[1], depth), template)

    def expand(rule, depth):
        if rule == "n":
            return f"'L{next(labels)}'"
        if rule in bodies:
            statements = rng.choices(usable(bodies[rule]), k=rng.randint(1, 2) if depth > 0 else 0)
            return fill(
                " ".join(["log($n);", *statements, "log($n);" * bool(statements)]), depth - 1
            )
        return fill(rng.choice(usable(SHARED[rule])) if depth > 0 else LEAVES[rule], depth - 1)

    lines = [fill(rng.choice(usable(plain)), rng.randint(1, 4)) for _ in range(rng.randint(4, 9))]
    return PRELUDE + HOST_PRELUDES[host] + "\n".join(lines) + "\n"
