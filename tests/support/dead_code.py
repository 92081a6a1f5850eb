"""Random programs with code that never runs. Each notes which of its marked lines did."""

from random import Random

from evtui.analysis.obstacles import Stop

HEAD = """const { EventEmitter } = require('events'), H = [];
process.on('exit', () => console.log(JSON.stringify(Object.keys(H))));"""

# `@` stands for a block of its own, and `#` for a number that makes a name unique.
LIVE = [
    "setTimeout(() => {\n@\n}, 2);",
    "setImmediate(() => {\n@\n});",
    "process.nextTick(() => {\n@\n});",
    "Promise.resolve().then(() => {\n@\n});",
    "Promise.reject(1).catch(() => {\n@\n});",
    "(async () => {\nawait null;\n@\n})();",
    "(async () => {\nfor await (const x of [1, 2]) {\n@\n}\n})();",
    "function f#() {\n@\n}\nf#();",
    "const e# = new EventEmitter();\ne#.on('x', () => {\n@\n});\ne#.emit('x');",
    "for (let i = 0; i < 2; i++) {\n@\n}",
    "try {\nnull.x;\n} catch {\n@\n}",
    "if (!H) {\n} else {\n@\n}",
    "new (class {\nconstructor() {\n@\n}\n})();",
    "[...(function* () {\nyield 1;\n@\n})()];",
    "const t# = Date.now();\nwhile (Date.now() - t# < 2) {}\n@",
]
DEAD = {
    "clearTimeout(setTimeout(() => {\n@\n}));": Stop.CLEARED,
    "const i# = setImmediate(() => {\n@\n});\nclearImmediate(i#);": Stop.CLEARED,
    "setTimeout(() => {\n@\n}, 1e7).unref();": Stop.UNREFERENCED,
    "new Promise(() => {}).then(() => {\n@\n});": Stop.RESOLVE_UNUSED,
    "(async () => {\nawait new Promise(() => {});\n@\n})();": Stop.AWAIT_PENDING,
    "(async () => {\nawait Promise.reject(1);\n@\n})().catch(() => {});": Stop.AWAIT_REJECTED,
    "Promise.reject(1).then(() => {\n@\n}).catch(() => {});": Stop.SKIPPED_BY_REJECTION,
    "Promise.resolve().catch(() => {\n@\n}).then(() => {});": Stop.CATCH_NOT_NEEDED,
    "const e# = new EventEmitter();\ne#.emit('x');\ne#.on('x', () => {\n@\n});": (
        Stop.EMITTED_BEFORE
    ),
    "const e# = new EventEmitter();\nnew EventEmitter().emit('x');\ne#.on('x', () => {\n@\n});": (
        Stop.EVENT_NEVER_CAME
    ),
    "const e# = new EventTarget(), f# = () => {\n@\n};\ne#.addEventListener('x', f#);\n"
    "e#.removeEventListener('x', f#);\ne#.dispatchEvent(new Event('x'));": (
        Stop.EMITTED_AFTER_REMOVAL
    ),
    "if (!H) {\n@\n}": Stop.BRANCH_NOT_TAKEN,
    "for (const x of []) {\n@\n}": Stop.NO_LAP,
    "for (const x of [1]) {\nif (x) break;\n@\n}": Stop.JUMPED,
    "(() => {\nif (H) return;\n@\n})();": Stop.RETURNED,
    "try {\nnull.x;\n@\n} catch {}": Stop.THREW,
    "try {\nH.length;\n} catch {\n@\n}": Stop.NOTHING_THROWN,
    "function f#() {\n@\n}": Stop.NEVER_NAMED,
    "(function* () {\nyield;\n@\n})().next();": Stop.YIELDED,
}
FOLDED = [
    "for (let i = 0; i < 200000; i++) {\nif (i === 199999) {\n@\n}\n}",
    "function f#() {\n@\n}\nfor (let i = 0; i < 200000; i++) if (i === 199999) f#();",
    "const o# = { get x() {\n@\n} };\nfor (let i = 0; i < 200000; i++) if (i === 199999) o#.x;",
]
ENDINGS = ["setTimeout(() => process.exit(0), 1);", "setImmediate(() => { throw 1; });"]


def generate(seed):
    """The program, and by marked line: the line that leads to it, and what is meant to stop it."""
    random, lines, marked = Random(seed), HEAD.split("\n"), {}
    may_fold = seed % 3 == 2

    def mark(before=None, stop=None):
        lines.append(f"H[{len(lines) + 1}] = 1;")
        marked[len(lines)] = before, stop
        return len(lines)

    def block(depth, before=None, stop=None):
        mark(before, stop)
        for _ in range(random.randint(1, 2) if depth else 0):
            choices = [*LIVE, *LIVE, *DEAD, *(FOLDED * 2 if may_fold and depth > 1 else [])]
            template, leading = random.choice(choices), mark()
            for line in template.replace("#", str(leading)).split("\n"):
                if line == "@":
                    block(depth - 1, leading, DEAD.get(template))
                else:
                    lines.append(line)

    for _ in range(4):
        block(3)
    for index, template in enumerate(FOLDED if may_fold else ()):
        for line in template.replace("#", f"_{index}").split("\n"):
            mark() if line == "@" else lines.append(line)
    if seed % 4 == 3:
        lines.append(random.choice(ENDINGS))
    return "\n".join(lines), marked
