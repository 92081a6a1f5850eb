"""Judges whether a command that the program starts can run JavaScript."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

_RUNS_JAVASCRIPT = re.compile(r"(node(js)?[\d.]*|npm|npx|yarn|pnpm|tsx|ts-node|bun|deno)")
_SHELLS = {"sh", "bash", "dash", "zsh"}
_RUN_THEIR_ARGUMENTS = {"env", "exec", "make", "nice", "nohup", "sudo", "time", "timeout", "xargs"}
_SYSTEM_FOLDERS = {Path("/bin"), Path("/sbin"), Path("/usr/bin"), Path("/usr/sbin")}


def may_run_javascript(words: list[str], folder: Path) -> bool:
    """The words are a program with its arguments, or a line for the shell."""
    if not words or _is_suspect(words[0], folder):
        return bool(words)
    name = Path(words[0]).name
    if name in _SHELLS:
        return "-c" not in words or may_run_javascript(words[words.index("-c") + 1 :], folder)
    if name in _RUN_THEIR_ARGUMENTS:
        return name == "make" or any(_is_suspect(word, folder) for word in words[1:])
    commands = (each.split() for each in re.split(r"[;&|()`\n]|\b(?:do|then|else)\b", words[0]))
    stripped = ([word.strip("'\"") for word in each if "=" not in word] for each in commands)
    return any(may_run_javascript(each, folder) for each in stripped if each != words[:1])


def _is_suspect(program: str, folder: Path) -> bool:
    """Node or a package manager; a script for Node; or one of the user's, which can start any."""
    if _RUNS_JAVASCRIPT.fullmatch(Path(program).name):
        return True
    with suppress(OSError, ValueError):
        path = folder / program if "/" in program else Path(shutil.which(program) or "")
        if path.is_file():
            with path.open("rb") as file:
                first_line = file.readline(200)
            is_system = path.parent in _SYSTEM_FOLDERS and b"node" not in first_line
            return first_line.startswith(b"#!") and not is_system
    return False
