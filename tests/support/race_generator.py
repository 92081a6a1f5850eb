"""Short programs whose order may depend on timing."""

import random
from itertools import count

NODE = [
    *(f"setTimeout($, {delay});" for delay in (0, 0, 1, 2, 3, 5)),
    *["setImmediate($);"] * 4,
    *["fs.stat('.', $);"] * 2,
    "fs.readFile(__filename, $);",
    "fs.promises.access('.').then($);",
    "process.nextTick($);",
]
BROWSER = [
    *(f"setTimeout($, {delay});" for delay in (0, 0, 1, 2, 5, 20)),
    "requestAnimationFrame($);",
    "requestAnimationFrame($);",
    "fetch('absent').then($);",
    "scheduler.postTask($);",
    "queueMicrotask($);",
]


def racing_program(seed, host="node"):
    rng, labels = random.Random(seed), count(1)
    bodies = [[] for _ in range(rng.randint(3, 5) + 1)]
    parents = [rng.choice([0, rng.randrange(index)]) for index in range(1, len(bodies))]
    for index in range(1, len(bodies)):
        bodies[parents[index - 1]].append(index)

    def statements(index):
        return " ".join(
            rng.choice(BROWSER if host == "browser" else NODE).replace("$", callback(child))
            for child in bodies[index]
        )

    def callback(index):
        return f"() => {{ console.log('L{next(labels)}'); {statements(index)} }}"

    return "const fs = require('fs');\n" * (host != "browser") + f"{statements(0)}\n"


HEAVY = [
    "Array.from({length: #}, (_, i) => (i * 7919) % 100003).sort();",
    "Array.from({length: #}, (_, i) => (i * 7919) % 100003).sort((a, b) => a - b);",
    "JSON.parse(JSON.stringify(Array(#).fill({ a: 1, b: 'text' })));",
    "/(a+)+$/.test('a'.repeat(Math.log2(#) + 4) + '!');",
    "{ const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(Math.log2(#) * 2 - 1 | 0); }",
    "{ const seen = new Map(); for (let i = 0; i < #; i++) seen.set('k' + i, { i }); }",
    "{ let sum = 0; for (let i = 0; i < # * 100; i++) sum += Math.sqrt(i); }",
    "for (let i = 0; i < # / 100; i++) JSON.stringify(Array(100).fill({ i }));",
    "require('crypto').pbkdf2Sync('a', 'b', #, 32, 'sha256');",
    "for (const end = Date.now() + # / 3000; Date.now() < end; );",
]
SOURCES = [
    *(f"setTimeout($, {delay});" for delay in (0, 2, 5, 10, 20, 40, 80)),
    *["setImmediate($);"] * 3,
    "fs.stat('.', $);",
    "fs.writeFile('b.txt', 'written', $);",
    "require('crypto').pbkdf2('a', 'b', 60000, 32, 'sha256', $);",
    "process.nextTick($);",
    "setTimeout($, Date.now() % 2 ? 5 : 30);",
    "{ const t = performance.now(); setTimeout(() => ($)(performance.now() - t >= 15), 15); }",
    "{ const t = Date.now(); setImmediate(() => ($)(Date.now() - t < 25)); }",
]
EFFECTS = [
    *["console.log('@', given === true);"] * 2,
    "console.error('@');",
    "fs.appendFileSync('a.txt', '@');",
    "console.log('@ at', Date.now() - began, 'ms');",
]


def heavy_program(seed):
    """With heavy work, readings of the clock, both output streams, and files."""
    rng, labels = random.Random(seed), iter("ABCDEFGH")

    def work():
        size = rng.choice([1_000, 3_000, 10_000, 30_000, 100_000])
        return rng.choice(HEAVY).replace("#", str(size))

    def scheduling(depth):
        body = [rng.choice(EFFECTS).replace("@", next(labels))]
        body += [work()] if rng.random() < 0.3 else []
        body += [scheduling(depth + 1)] if depth == 0 and rng.random() < 0.3 else []
        rng.shuffle(body)
        return rng.choice(SOURCES).replace("$", f"(given) => {{ {' '.join(body)} }}")

    statements = [work(), *(scheduling(0) for _ in range(rng.randint(2, 3)))]
    rng.shuffle(statements)
    return "\n".join(["const fs = require('fs'), began = Date.now();", *statements, ""])


READS = [
    *["fsp.readFile(__filename, 'utf8')"] * 3,
    *["fsp.stat(__filename)", "fsp.access('.')", "fsp.readdir(__dirname)"],
    "promisify(fs.stat)('.')",
    "(async () => fsp.stat('.'))()",
    "fsp.access('.').catch(show)",
    "promisify(fs.readFile)(__filename)",
]
SPOILERS = [
    "fsp.stat('absent@')",
    "fsp.readFile('absent@')",
    "fsp.stat('.').then(() => console.log('@'))",
    "fsp.access('.').then(console.log.bind(null, '@'))",
    "fsp.stat('absent@').then(show)",
    "noted((async () => fsp.stat('.'))(), '@')",
    "noted(fsp.stat('.'), '@')",
    "new Promise((done) => fs.stat('.', () => done(++count)))",
    "promisify(fs.open)(__filename)",
    "fsp.mkdir('made')",
    "fsp.stat('made')",
    "new Promise((done) => setTimeout(() => done(console.log('@')), 2))",
    "Promise.all([fsp.stat('.'), shared])",
    "shared",
]
RIVALS = [
    *["@;"] * 6,
    "@; setImmediate(() => setImmediate(() => console.log('check')));",
    "@; setTimeout(() => console.log('timer'), 2).unref();",
    "@; fs.stat('.', () => console.log('stat'));",
    "@.then(() => { setTimeout(console.log, 0, 'timer'); setImmediate(console.log, 'check'); });",
    "setTimeout(() => @); setImmediate(() => console.log('check'));",
    "{ const t = Date.now(); @.then(() => console.log(Date.now() - t > 2)); }",
]
GATHERING_PRELUDE = """const fs = require('fs'), fsp = fs.promises, { promisify } = require('util');
const noted = (promise, label) => (promise.then(() => console.log(label)), promise);
const brief = (x) => (Array.isArray(x) ? x.map(brief) : x?.status ? [x.status, brief(x.value)]
  : typeof x === 'number' ? x : x?.path ?? x?.constructor.name);
const show = (x) => console.log(JSON.stringify(brief(x)));
let count = 0;
"""


def gathering_program(seed):
    """File operations that a combinator gathers. In about half, their order can matter."""
    rng = random.Random(seed)
    items = [
        rng.choice(SPOILERS if rng.random() < 0.25 else READS).replace("@", label)
        for label in "ABC"[: rng.randint(2, 3)]
    ]
    combinator = rng.choice(["all"] * 4 + ["allSettled"] * 2 + ["race", "any"])
    gathering = f"Promise.{combinator}([{', '.join(items)}]).then(show, show)"
    shared = "const shared = fsp.stat('.');\n" * ("shared" in gathering)
    return f"{GATHERING_PRELUDE}{shared}{rng.choice(RIVALS).replace('@', gathering)}\n"
