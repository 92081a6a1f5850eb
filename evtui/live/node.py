"""Finds the user's Node, and starts it with the recorder as a preload."""

import json
import shutil
import subprocess
from pathlib import Path

from evtui.launch import Launch, Live
from evtui.trace.events import STDIN, cannot_run, misuse
from evtui.vm.bundle import bundle
from evtui.vm.memory import MAILBOX_OFFSET

OLDEST_NODE = 20
STEPS_PER_CALLBACK = 100_000
TOO_OLD = 97
"""The preload's exit code on a Node that it cannot record."""

# A worker thread inherits the preload. The first line must parse on any Node.
_PRELOAD = """\
if (parseInt(process.versions.node) < {oldest}) process.exit({too_old});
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
            f"--live needs Node {OLDEST_NODE} or later, and cannot find {live.node!r}. Install it"
            " from https://nodejs.org, or give its path with --node PATH"
        )
    return found


def start_node(
    launch: Launch, runtime_name: str, tables: list[str], pipes: tuple[int, int], folder: Path
) -> "subprocess.Popen[bytes]":
    """In a session of its own, so that it can be ended together with what it starts."""
    live = launch.live
    assert live
    if launch.source.name == STDIN:
        raise misuse("--live needs a file; standard input goes to the program")
    own = {"toPython": pipes[0], "fromPython": pipes[1], "showsInternals": live.shows_internals}
    settings = {"live": {**own, "tables": tables}, "stepsPerCallback": STEPS_PER_CALLBACK}
    runtime = json.dumps(bundle(runtime_name, "live", settings))
    preload = folder / "preload.cjs"
    text = _PRELOAD.format(
        oldest=OLDEST_NODE, too_old=TOO_OLD, size=MAILBOX_OFFSET, runtime=runtime
    )
    preload.write_text(text, encoding="utf-8")
    stream = None if live.passes_through else subprocess.DEVNULL
    with (folder / "stderr").open("wb") as complaints:
        try:
            return subprocess.Popen(
                [find_node(live), "--require", preload, launch.path, *live.arguments],
                stdin=None if live.has_input else subprocess.DEVNULL,
                stdout=stream,
                stderr=None if live.passes_through else complaints,
                pass_fds=pipes,
                start_new_session=True,
            )
        except OSError as error:
            raise cannot_run(f"cannot start {live.node}: {error.strerror}") from None
