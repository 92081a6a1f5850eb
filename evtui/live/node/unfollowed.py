"""Names the processes of a live command that ran JavaScript without the recorder."""

import os
from pathlib import Path

from evtui import platforms
from evtui.launch import Launch
from evtui.live.probing import is_in_a_package
from evtui.live.supervisor.client import Descendant, Supervised
from evtui.trace.kinds import Omission
from evtui.trace.schema import Unrecorded


def unfollowed(launch: Launch, run: Supervised, folder: Path) -> list[Unrecorded]:
    """`folder` is the run's temporary folder, where a Node that is too old leaves a note."""
    found = [
        Unrecorded(Omission.UNFOLLOWED_PROCESS, _script_of(process, launch))
        for process in run.unrecorded
    ]
    if (folder / "too-old").exists():
        found.append(Unrecorded(Omission.OLD_NODE, ""))
    return list(dict.fromkeys(found))


def started_too_late(launch: Launch, nodes: list[Descendant]) -> list[Unrecorded]:
    """Of the Nodes that had no trace when the command ended, those that run the user's files."""
    scripts = (_script_of(each, launch) for each in nodes)
    return [
        Unrecorded(Omission.STARTED_TOO_LATE, script)
        for script in scripts
        if script and not is_in_a_package(os.path.realpath(Path(launch.path).parent / script))
    ]


def _script_of(process: Descendant, launch: Launch) -> str:
    """The first argument that is a file. The others could be secrets, so they are left out."""
    for word in process.words[1:]:
        path = Path(process.folder, word)
        try:
            if path.is_file():
                return platforms.relative_name(path, Path(launch.path).parent)
        except OSError:  # The argument is too long to be a file's name.
            continue
    return ""
