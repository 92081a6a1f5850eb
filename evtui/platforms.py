"""What differs between Linux, macOS and Windows. No other module asks which one this is.

Every process imports it as it starts, so each function imports its own libraries.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import socket
    from subprocess import Popen
    from threading import Condition
    from typing import BinaryIO

    from psutil import Process


def is_windows() -> bool:
    return sys.platform == "win32"


# What the model tells a program about its machine.


def node_platform() -> str:
    """The value of `process.platform`."""
    return sys.platform if sys.platform in ("win32", "darwin") else "linux"


def node_architecture() -> str:
    import platform

    name = platform.machine().lower()
    return {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(name, name)


def node_temporary_folder() -> str:
    """The value of `os.tmpdir()`. Python's own choice tries to write there, and has other rules."""
    setting = os.environ.get
    if not is_windows():
        return setting("TMPDIR", "/tmp").rstrip("/")
    system = setting("SYSTEMROOT") or setting("WINDIR")
    folder = setting("TEMP") or setting("TMP") or f"{system}\\temp"
    return folder if folder.endswith(":\\") else folder.removesuffix("\\")


# Files.


def temporary_folder_for_socket(rest_of_path: str) -> str:
    """The temporary folder, or /tmp if a Unix socket's path under it would be too long."""
    from tempfile import gettempdir

    longest = 103 if sys.platform == "darwin" else 107
    fits = is_windows() or len(os.fsencode(gettempdir() + rest_of_path)) <= longest
    return gettempdir() if fits else "/tmp"


def relative_name(path: str | Path, folder: str | Path = os.curdir) -> str:
    """With forward slashes everywhere, as in imports, breakpoints and shared recordings."""
    try:
        name = os.path.relpath(path, folder)
    except ValueError:  # No relative path leads to another drive.
        name = os.fspath(path)
    return name.replace(os.sep, "/")


def can_rename_over(open_file: os.stat_result) -> bool:
    """Whether a new file in its place would have its owner. Windows would lose its access list."""
    if sys.platform == "win32":
        return False
    return (open_file.st_uid, open_file.st_gid) == (os.geteuid(), os.getegid())


def copy_owner(old: os.stat_result, new: Path) -> None:
    if sys.platform != "win32":
        for user in -1, old.st_uid:  # Only root may give it to another user.
            with suppress(PermissionError):
                os.chown(new, user, old.st_gid)


# This process.


def megabytes_used() -> float:
    """The most so far, or on Windows the amount now."""
    if sys.platform == "win32":
        return _this_process().memory_info().rss / 1e6
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


@cache
def _this_process() -> "Process":
    from psutil import Process

    return Process()


def v8_stack_kb() -> int:
    """Probes make frames larger, but a thread has only 512 KB on macOS, and 1 MB on Windows.

    Past that an overflow would kill the engine, where it should throw a RangeError.
    """
    return {"linux": 1400, "darwin": 360}.get(sys.platform, 800)


def shortest_measured_ms() -> int:
    """On Windows a thread's time moves in steps of 16 ms, and only Linux has been calibrated."""
    return 4 if sys.platform == "linux" else 40


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def wait_for(changed: "Condition", is_ready: Callable[[], object]) -> None:
    """On Windows no signal's handler runs during a wait, so Ctrl+C needs it cut into short ones."""
    while not changed.wait_for(is_ready, 0.1 if is_windows() else None):
        pass


# Other processes. Only a live run on Node has pipes and groups, and Windows refuses that.

KILL: int = getattr(signal, "SIGKILL", signal.SIGTERM)
PAUSE: int | None = getattr(signal, "SIGSTOP", None)
RESUME: int | None = getattr(signal, "SIGCONT", None)


def existing_signals(*names: str) -> list[signal.Signals]:
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


def signal_group(group: int, number: int) -> None:
    """Unless it has gone."""
    if sys.platform == "win32":
        raise NotImplementedError("Windows has no process groups")
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def spawn(
    words: list[str], environment: dict[str, str], streams: list[int], has_own_session: bool
) -> int:
    """Starts a child with these descriptors as its standard streams. Returns its process id."""
    if sys.platform == "win32":
        raise NotImplementedError("Windows has no supervisor")
    os.environ["PATH"] = environment["PATH"]  # The command is looked up on the caller's PATH.
    actions = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    return os.posix_spawnp(
        words[0],
        words,
        environment,
        file_actions=[*actions, *((os.POSIX_SPAWN_CLOSE, stream) for stream in streams)],
        setsid=has_own_session,
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these for itself.
    )


def leave_session() -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):  # This process leads a session already.
            os.setsid()


def adopt_orphans() -> bool:
    """Makes this process the parent of each descendant whose own parent ends. Only Linux can."""
    if sys.platform != "linux":
        return False
    import ctypes

    set_child_subreaper = 36  # From prctl(2).
    return bool(ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0) == 0)


def ended_children() -> Iterator[tuple[int, int]]:
    """Waits for each child until none is left, and gives its id and status as `Popen` would."""
    with suppress(ChildProcessError):
        while True:
            pid, status = os.waitpid(-1, 0)
            yield pid, os.waitstatus_to_exitcode(status)


def has_children() -> bool:
    """Whether this process may have any. Only Linux is asked."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def send_with_descriptors(
    connection: "socket.socket", data: bytes, descriptors: Sequence[int]
) -> None:
    if sys.platform == "win32":
        raise NotImplementedError("Windows cannot pass descriptors")
    import socket

    if descriptors:
        socket.send_fds(connection, [data], descriptors)
    else:
        connection.sendall(data)


def receive_with_descriptors(connection: "socket.socket", size: int) -> tuple[bytes, list[int]]:
    """Takes at most three descriptors, as many as a process has standard streams."""
    if sys.platform == "win32":
        raise NotImplementedError("Windows cannot pass descriptors")
    import socket

    return socket.recv_fds(connection, size, 3)[:2]


def unnamed_file() -> "BinaryIO":
    """A file whose writes all go to its end. On Linux it is in memory, so no disk can fill."""
    if sys.platform == "win32":
        raise NotImplementedError("Windows records no Node")
    import fcntl
    import tempfile

    if sys.platform == "linux":
        file: BinaryIO = os.fdopen(os.memfd_create("evtui-output"), "r+b", buffering=0)
    else:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
    return file


def make_named_pipe(path: Path) -> None:
    if sys.platform == "win32":
        raise NotImplementedError("Windows has no pipes among its files")
    os.mkfifo(path)


def stack_limit_kb() -> int | None:
    """Of a child's main thread. None if the system sets none."""
    if sys.platform == "win32":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
    return None if limit == resource.RLIM_INFINITY else limit // 1024


# The user's desktop.

CLIPBOARD_WAIT_S = 5
_COPY_AND_READ_BACK = """
import sys, pyperclip
text = sys.stdin.buffer.read().decode()
pyperclip.copy(text)
sys.exit(pyperclip.paste().splitlines() != text.splitlines())
"""


def terminal_device() -> str:
    """Where keys come from, whatever standard input is."""
    return "CONIN$" if is_windows() else "/dev/tty"


def save_terminal_modes() -> Callable[[], None]:
    """Returns a function that restores them, unless the terminal has gone. Windows does nothing."""
    if sys.platform == "win32":
        return lambda: None
    import termios

    modes = termios.tcgetattr(0)

    def restore() -> None:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, modes)

    return restore


def is_in_background() -> bool:
    """Whether another job has the terminal, as the shell does after Ctrl+Z."""
    if sys.platform != "win32":
        with suppress(OSError):
            return os.tcgetpgrp(0) != os.getpgrp()
    return False


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def copy_to_system_clipboard(text: str) -> bool:
    """Whether the user's clipboard now holds it. Over SSH this machine's is not the user's.

    pyperclip lets the system's tools fail unnoticed, hang, or write on our screen. So it gets a
    process of its own, and only reading the text back counts as success.
    """
    import subprocess

    is_remote = any(map(os.environ.get, ("SSH_CONNECTION", "SSH_TTY")))
    if is_remote or not (has_display() or "WSL_DISTRO_NAME" in os.environ):
        return False
    # pbcopy and pbpaste take their encoding from the locale.
    locale = {"LC_ALL": "en_US.UTF-8"} if sys.platform == "darwin" else {}
    try:
        subprocess.run(
            [sys.executable, "-P", "-c", _COPY_AND_READ_BACK],
            input=text.encode(errors="replace"),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | locale,
            timeout=CLIPBOARD_WAIT_S,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def start_editor(editor: str, path: Path) -> "Popen[bytes]":
    """`editor` is a command line, as in $EDITOR. Raises OSError or ValueError."""
    import shlex
    import shutil
    import subprocess

    if not is_windows():
        return subprocess.Popen([*shlex.split(editor), str(path)])
    # A path with spaces often comes without quotes.
    name, *options = [editor] if shutil.which(editor) else _windows_words(editor)
    program = shutil.which(name) or name  # Windows itself would not find `code.cmd` as `code`.
    if not program.lower().endswith((".cmd", ".bat")):
        return subprocess.Popen([program, *options, str(path)])
    # Only cmd.exe can run it. Through a variable in quotes, `&` and `%` in a path are plain text.
    return subprocess.Popen(
        f'"{program}" {subprocess.list2cmdline(options)} "%EVTUI_FILE%"',
        shell=True,
        env=os.environ | {"EVTUI_FILE": str(path)},
    )


def _windows_words(command: str) -> list[str]:
    """A backslash is no escape. An apostrophe is a quote only in the style of Git's settings."""
    import shlex

    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    words.quotes = "'\"" if command.startswith("'") else '"'
    return list(words)
