"""Finds the user's Node, and starts it with the recorder as a preload."""

import json
import resource
import shutil
import subprocess
from pathlib import Path

from evtui.errors import cannot_run, misuse
from evtui.launch import Launch, Live
from evtui.runtime.bundle import bundle
from evtui.runtime.memory import MAILBOX_OFFSET
from evtui.trace.kinds import STDIN

NEEDED = "--live needs Node 20.18, or 22.8 or later"
STEPS_PER_CALLBACK = 100_000
TOO_OLD = 97
"""The preload's exit code on a Node that cannot tell its loop's iteration, and so its phase."""
EXIT_REPORT = "exit-report"
STACK_KB = 3 * 984
"""Probes make a frame about twice as large at worst, so V8 gets three times its usual stack."""
_LOAD_HOOKS = {22: ((22, 18), (22, 22, 1)), 24: ((24, 4), (24, 11, 1))}
"""For each line of releases, the first whose load hooks we can use, and the first sound one."""

# A worker thread inherits the preload. The first lines must parse on any Node.
_PRELOAD = """\
if (parseInt(process.versions.node) < 20) process.exit({too_old});
if (!('uvMetricsInfo' in require('perf_hooks').performance.nodeTiming)) process.exit({too_old});
if (require('worker_threads').isMainThread) {{
  Object.assign(globalThis, {{ shared: new ArrayBuffer({size}), requireBuiltIn: require }});
  require('vm').runInThisContext({runtime});
  delete require.cache[__filename];
}}
"""


def find_node(live: Live) -> str:
    found = shutil.which(live.node)
    if found is None:
        raise cannot_run(
            f"{NEEDED}, and cannot find {live.node!r}. Install it"
            " from https://nodejs.org, or give its path with --node PATH"
        )
    return found


def loading_of(version: str) -> dict[str, bool]:
    """How to reach the user's files on this Node, without changing how it loads them.

    With any load hook, early versions read an ES module at once, where they would have waited for
    I/O. Those and some later ones also give an imported CommonJS file a `require` that lacks parts.
    """
    release = tuple(int(number) for number in version.lstrip("v").partition("-")[0].split("."))
    usable, sound = _LOAD_HOOKS.get(release[0], ((25, 2), (25, 2)))
    return {"usesHooks": release >= usable, "mendsRequire": release < sound}


def _stack_kb() -> int:
    """Past the system's limit Node would crash, where it should throw a RangeError."""
    limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
    return STACK_KB if limit == resource.RLIM_INFINITY else min(STACK_KB, limit // 1024 * 7 // 8)


def start_node(
    launch: Launch, runtime_name: str, tables: list[str], pipes: tuple[int, int], folder: Path
) -> "subprocess.Popen[bytes]":
    """Under the debugger it gets a session of its own, to be ended with all that it starts."""
    live = launch.live
    assert live
    if launch.source.name == STDIN:
        raise misuse("--live needs a file; standard input goes to the program")
    preload = folder.resolve() / "preload.cjs"
    own = {
        "toPython": pipes[0],
        "fromPython": pipes[1],
        "showsInternals": live.shows_internals,
        "tables": tables,
        "runtimeName": runtime_name,
        "preload": str(preload),
        "exitReport": str(folder / EXIT_REPORT),
    }
    settings = {"live": own, "stepsPerCallback": STEPS_PER_CALLBACK}
    runtime = json.dumps(bundle(runtime_name, ("live/node/js",), settings))
    text = _PRELOAD.format(too_old=TOO_OLD, size=MAILBOX_OFFSET, runtime=runtime)
    preload.write_text(text, encoding="utf-8")
    (folder / EXIT_REPORT).touch()
    options = [f"--stack-size={_stack_kb()}", "--require", str(preload)]
    with (folder / "stderr").open("wb") as complaints:
        try:
            return subprocess.Popen(
                [find_node(live), *options, launch.path, *launch.arguments],
                stdin=None if live.is_headless else subprocess.DEVNULL,
                stdout=None if live.passes_through else subprocess.DEVNULL,
                stderr=None if live.passes_through else complaints,
                pass_fds=pipes,
                start_new_session=not live.is_headless,
            )
        except OSError as error:
            raise cannot_run(f"cannot start {live.node}: {error.strerror}") from None
