"""Prepares the user's file or command, with the recorder as a preload of every Node under it."""

import os
import shutil
from enum import Enum, auto
from errno import ENOSPC
from pathlib import Path

from evtui import platforms
from evtui.errors import Ended, cannot_run, misuse
from evtui.launch import NODE_ON_PATH, Launch, Live
from evtui.live.inbox import STEPS_PER_CALLBACK
from evtui.live.node.shim import HANDLED_OPTIONS, PRELOAD, PRELOAD_OPTION, write_shim
from evtui.live.plans import EVERY_TIMER, MOST_OPERATIONS, Plan
from evtui.live.probing import RUNTIME_NAME
from evtui.live.supervisor.client import Command
from evtui.live.supervisor.settings import FOLDER_VARIABLE
from evtui.runtime.bundle import bundle
from evtui.runtime.memory import MAILBOX_OFFSET
from evtui.trace.kinds import STDIN
from evtui.trace.schema import HELD

NEEDED = "--live needs Node 20.18, or 22.8 or later"
TOO_OLD = 97
"""The preload's exit code on a Node that cannot tell its loop's iteration, and so its phase."""
STACK_KB = 984 * 17 // 10
"""V8's usual stack, grown by the most that probes grow a frame. See `tests/benchmarks/stack.py`."""
_LOAD_HOOKS = {22: ((22, 18), (22, 22, 1)), 24: ((24, 4), (24, 11, 1))}
"""For each line of releases, the first whose load hooks we can use, and the first sound one."""

_SHARED, _RECORDER, _HOLDS = "live/js", "live/node/js", "live/holds/js"


class Purpose(Enum):
    RECORDING = auto()
    TRIAL = auto()
    """One run of a hunt, without probes."""
    SCRIPTS = auto()
    """A run that only logs the user's files as they were compiled."""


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


def no_room(folder: Path) -> Ended:
    return cannot_run(
        f"the disk of evtui's temporary folder, {folder}, is full. Make room, or set TMPDIR"
    )


def prepare(
    launch: Launch, folder: Path, purpose: Purpose, plan: Plan, **recorder: object
) -> Command:
    """Fills the folder with what the preload runs."""
    live = launch.live
    assert live
    if launch.source.name == STDIN:
        raise misuse("--live needs a file; standard input goes to the program")
    node, stack = os.path.abspath(find_node(live)), f"--stack-size={_stack_kb()}"  # noqa: PTH100
    path, path_prefix = os.environ.get("PATH", os.defpath), f"{folder / 'bin'}{os.pathsep}"
    own = recorder | {
        "folder": str(folder),
        "preload": str(PRELOAD),
        "runtimeName": RUNTIME_NAME,
        "option": PRELOAD_OPTION,
        "stackOption": stack,
        "path": path,
        "pathPrefix": path_prefix,
    }
    try:
        shim = write_shim(folder, live.node if live.node == NODE_ON_PATH else node, node, stack)
        _write_runtime(folder, purpose, {"live": own, "late": _late_settings(plan, purpose)})
    except OSError as error:
        raise (no_room(folder) if error.errno == ENOSPC else error) from None

    options = filter(None, [PRELOAD_OPTION, os.environ.get("NODE_OPTIONS")])
    environment = os.environ | {
        FOLDER_VARIABLE: str(folder),
        "NODE_OPTIONS": " ".join(options),
        "PATH": path_prefix + path,
    }
    program, *arguments = launch.arguments if live.is_command else (NODE_ON_PATH, launch.path)
    if not live.is_command:
        arguments += launch.arguments
        environment["EVTUI_MAIN"] = "1"
    if program != NODE_ON_PATH:
        return Command([program, *arguments], environment)
    if any(word.startswith(HANDLED_OPTIONS) for word in arguments):
        return Command([str(shim), *arguments], environment)
    # The shim is avoided where it can be, since a shell takes time and sets `PWD`.
    return Command([node, stack, *arguments], environment | {"PATH": path})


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
