"""Starts the user's file or command, with the recorder as a preload of every Node under it."""

import json
import os
import shlex
import shutil
import subprocess
from enum import Enum, auto
from pathlib import Path
from typing import BinaryIO, NamedTuple

from evtui import platforms
from evtui.errors import cannot_run, misuse
from evtui.launch import Launch, Live
from evtui.live.inbox import STEPS_PER_CALLBACK
from evtui.live.plans import EVERY_TIMER, MOST_OPERATIONS, Plan
from evtui.live.probing import RUNTIME_NAME
from evtui.runtime.bundle import bundle
from evtui.runtime.memory import MAILBOX_OFFSET
from evtui.trace.kinds import STDIN
from evtui.trace.schema import HELD

NEEDED = "--live needs Node 20.18, or 22.8 or later"
TOO_OLD = 97
"""The preload's exit code on a Node that cannot tell its loop's iteration, and so its phase."""
PRELOAD = Path(__file__).with_name("js") / "preload.cjs"
STACK_KB = 3 * 984
"""Probes make a frame about twice as large at worst, so V8 gets three times its usual stack."""
_LOAD_HOOKS = {22: ((22, 18), (22, 22, 1)), 24: ((24, 4), (24, 11, 1))}
"""For each line of releases, the first whose load hooks we can use, and the first sound one."""

# A script can set NODE_OPTIONS for itself, so the `node` on PATH puts ours back.
_SHIM = """\
#!/bin/sh
case $NODE_OPTIONS in
  *{option}*) ;;
  *) export NODE_OPTIONS={option}"${{NODE_OPTIONS:+ $NODE_OPTIONS}}" ;;
esac
exec {node} {stack} "$@"
"""


_SHARED, _RECORDER, _HOLDS = "live/js", "live/node/js", "live/holds/js"
Stream = int | BinaryIO | None


class Purpose(Enum):
    RECORDING = auto()
    TRIAL = auto()
    """One run of a hunt, without probes."""
    SCRIPTS = auto()
    """A run that only logs the user's files as they were compiled."""


class Command(NamedTuple):
    words: list[str]
    environment: dict[str, str]


def check_system() -> None:
    """The recorder needs POSIX's named pipes, process groups and shell."""
    if platforms.is_windows():
        raise cannot_run(
            "--live cannot record Node on Windows. Run evtui and Node inside WSL for that"
        )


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
    limit = platforms.stack_limit_kb()
    return STACK_KB if limit is None else min(STACK_KB, limit * 7 // 8)


def prepare(
    launch: Launch, folder: Path, purpose: Purpose, plan: Plan, **recorder: object
) -> Command:
    """Fills the folder with what the preload runs."""
    live = launch.live
    assert live
    if launch.source.name == STDIN:
        raise misuse("--live needs a file; standard input goes to the program")
    node, stack = find_node(live), f"--stack-size={_stack_kb()}"
    option = f"--require {json.dumps(str(PRELOAD), ensure_ascii=False)}"
    shim = folder / "bin" / "node"
    shim.parent.mkdir()
    words = {"option": option, "node": os.path.abspath(node), "stack": stack}  # noqa: PTH100
    shim.write_text(_SHIM.format_map({k: shlex.quote(v) for k, v in words.items()}), "utf-8")
    shim.chmod(0o700)
    path, path_prefix = os.environ.get("PATH", os.defpath), f"{shim.parent}{os.pathsep}"
    environment = os.environ | {
        "EVTUI_RECORDING": str(folder),
        "NODE_OPTIONS": " ".join(filter(None, [option, os.environ.get("NODE_OPTIONS")])),
        "PATH": path_prefix + path,
    }
    command = [*launch.arguments]
    if not live.is_command:
        command[:0], environment["EVTUI_MAIN"] = [node, stack, launch.path], "1"
    own = recorder | {
        "folder": str(folder),
        "preload": str(PRELOAD),
        "runtimeName": RUNTIME_NAME,
        "option": option,
        "stackOption": stack,
        "path": path,
        "pathPrefix": path_prefix,
    }
    _write_runtime(folder, purpose, {"live": own, "late": _late_settings(plan, purpose)})
    return Command(command, environment)


def _late_settings(plan: Plan, purpose: Purpose) -> dict[str, object]:
    holds = [
        {
            "key": hold.key,
            "isAtStart": hold.is_at_start,
            "timers": MOST_OPERATIONS if hold.timers == EVERY_TIMER else hold.timers,
            "after": hold.after,
            "isExact": hold.is_exact,
        }
        for hold in plan.holds
    ]
    return {
        "holds": holds,
        "bound": plan.bound_ms,
        "mostOperations": MOST_OPERATIONS,
        "logsAll": purpose is Purpose.TRIAL,
        "logsScripts": purpose is Purpose.SCRIPTS,
        "heldNote": HELD,
    }


def _write_runtime(folder: Path, purpose: Purpose, settings: dict[str, object]) -> None:
    if purpose is Purpose.RECORDING:
        memory = f"globalThis.shared=new ArrayBuffer({MAILBOX_OFFSET});"
        settings["stepsPerCallback"] = STEPS_PER_CALLBACK
        code = memory + bundle(RUNTIME_NAME, (_SHARED, _HOLDS, _RECORDER), settings)
    else:
        code = bundle(RUNTIME_NAME, (_SHARED, _RECORDER, _HOLDS), settings)
    (folder / "runtime.js").write_text(code, encoding="utf-8")


def spawn(
    command: Command, stdin: Stream, stdout: Stream, stderr: Stream, has_own_session: bool
) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            command.words,
            env=command.environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=has_own_session,
        )
    except OSError as error:
        raise cannot_run(f"cannot start {command.words[0]}: {error.strerror}") from None


def start(launch: Launch, tables: list[str], folder: Path) -> "subprocess.Popen[bytes]":
    """Under the debugger it gets a session of its own, to be ended with all that it starts."""
    live = launch.live
    assert live
    with (folder / "stderr").open("wb") as complaints:
        stderr = os.fstat(2 if live.passes_through else complaints.fileno())
        command = prepare(
            *(launch, folder, Purpose.RECORDING, live.plan),
            stderr=f"{stderr.st_dev}:{stderr.st_ino}",
            showsInternals=live.shows_internals,
            tables=tables,
        )
        return spawn(
            command,
            stdin=None if live.is_headless else subprocess.DEVNULL,
            stdout=None if live.passes_through else subprocess.DEVNULL,
            stderr=None if live.passes_through else complaints,
            has_own_session=not live.is_headless,
        )
