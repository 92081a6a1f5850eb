"""With this folder on PYTHONPATH, evtui's own modules see Windows. Libraries see the real system.

They get a `sys`, an `os` and a `signal` without what Windows lacks. If SIMULATED_DRIVES names a
folder, the model's files have Windows' paths too: `C:\\a` is `C/a` in that folder.
"""

import builtins
import ntpath
import os
import pathlib
import signal
import sys

DRIVES = os.environ.get("SIMULATED_DRIVES")
CWD = "C:\\project"
NO_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios"}
NO_FUNCTIONS = {"chown", "fork", "getegid", "geteuid", "getuid", "killpg", "mkfifo", "set_blocking"}
SIGNALS = {"SIGABRT", "SIGFPE", "SIGILL", "SIGINT", "SIGSEGV", "SIGTERM", "SIG_DFL", "SIG_IGN"}
WITH_DRIVES = ("evtui.model.node.", "evtui.platforms") if DRIVES else ()


class Altered:
    def __init__(self, module, lacks=(), **changes):
        vars(self).update(changes, _module=module, _lacks=lacks)

    def __getattr__(self, name):
        if name in self._lacks:
            raise AttributeError(f"Windows has no {name}")
        return getattr(self._module, name)

    def __setattr__(self, name, value):
        setattr(self._module, name, value)


def absolute(path):
    return ntpath.normpath(ntpath.join(CWD, path))


def real(path):
    drive, rest = ntpath.splitdrive(absolute(path))
    return pathlib.Path(DRIVES, drive[0].upper(), *rest.split("\\"))


class DrivePath(pathlib.PureWindowsPath):
    cwd = home = classmethod(lambda cls: cls(CWD))

    def __getattr__(self, name):
        if name not in ("stat", "read_bytes", "iterdir", "is_symlink"):
            raise AttributeError(name)
        return getattr(real(self), name)


ALTERED = {
    "sys": Altered(sys, platform="win32"),
    "os": Altered(os, NO_FUNCTIONS),
    "signal": Altered(signal, {name for name in vars(signal) if name[:3] == "SIG"} - SIGNALS),
}
PATHS = Altered(
    ntpath,
    realpath=absolute,
    lexists=lambda path: real(path).exists(),
    relpath=lambda path, start: ntpath.relpath(absolute(path), absolute(start)),
)
ON_DRIVES = {
    "os": Altered(ALTERED["os"], path=PATHS, sep="\\"),
    "pathlib": Altered(pathlib, Path=DrivePath),
}
real_import = builtins.__import__


def altered_import(name, globals=None, locals=None, fromlist=(), level=0):
    importer = (globals or {}).get("__name__", "")
    if importer.startswith("evtui"):
        if name in NO_MODULES:
            raise ModuleNotFoundError(f"Windows has no {name}")
        altered = ALTERED | ON_DRIVES if importer.startswith(WITH_DRIVES) else ALTERED
        if name in altered:
            return altered[name]
    return real_import(name, globals, locals, fromlist, level)


builtins.__import__ = altered_import
