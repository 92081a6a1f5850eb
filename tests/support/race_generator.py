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
