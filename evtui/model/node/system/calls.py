"""The work that a program can have done, at once or on the thread pool, and how long it takes."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from evtui import platforms
from evtui.errors import cannot_run
from evtui.model.node.system import crypto
from evtui.model.node.system.disk import Disk

FILE_CALL_MS = 0.02
MS_PER_BYTE = 5e-7
PBKDF2_ROUND_MS = {"sha1": 0.00013, "sha256": 0.00011}
SLOW_PBKDF2_ROUND_MS = 0.00026
SCRYPT_UNIT_MS = 0.00024
LOOKUP_MS = 0.5

_DISK_CALLS = frozenset(
    {"access", "close", "copyfile", "fstat", "fsync", "ftruncate", "lstat", "mkdir", "mkdtemp"}
    | {"open", "read", "rename", "rmdir", "scandir", "stat", "unlink", "write"}
    | {"read_small_file", "write_file"}
)
_CHANGES = {"copyfile", "ftruncate", "mkdir", "mkdtemp", "rename", "rmdir", "unlink", "write"}


class Calls:
    def __init__(self, disk: Disk, on_random: Callable[[], None]) -> None:
        seeded = Random(1)

        def random_bytes(length: int) -> str:
            """The same on every run."""
            on_random()
            return seeded.randbytes(length).decode("latin-1")

        self._calls: dict[str, Callable[..., Any]] = {
            **{name: getattr(disk, name) for name in _DISK_CALLS},
            "hasDigest": crypto.has_digest,
            "digest": crypto.digest,
            "pbkdf2": crypto.pbkdf2,
            "scrypt": crypto.scrypt,
            "randomBytes": random_bytes,
            "lookup": lambda: "127.0.0.1",
            "machine": _machine,
        }

    def perform(self, name: str, arguments: list[Any]) -> tuple[str | None, Any]:
        """An error's code, or the result."""
        try:
            return None, self._calls[name](*arguments)
        except OSError as error:
            return errno.errorcode.get(error.errno or 0, "EIO"), None
        except (ValueError, OverflowError):
            return "EINVAL", None
        except TypeError:
            raise cannot_run(
                f"{name} with arguments of these types is not in evtui's model"
            ) from None


def uses_disk(name: str) -> bool:
    return name in _DISK_CALLS


def changes_disk(name: str, arguments: list[Any]) -> bool:
    return (
        arguments[1] != "r"
        if name in ("open", "read_small_file", "write_file")
        else name in _CHANGES
    )


def milliseconds(name: str, arguments: list[Any]) -> float:
    match name, arguments:
        case "pbkdf2", [_, _, int(rounds), int(length), str(digest)]:
            per_round = PBKDF2_ROUND_MS.get(digest, SLOW_PBKDF2_ROUND_MS)
            return FILE_CALL_MS + rounds * per_round * crypto.blocks(digest, length)
        case "scrypt", [*_, int(n), int(r), int(p)]:
            return n * r * p * SCRYPT_UNIT_MS
        case ("write", [_, str(data), _]) | ("digest", [_, str(data), _]):
            return FILE_CALL_MS + len(data) * MS_PER_BYTE
        case ("read", [_, int(length), _]) | ("randomBytes", [int(length)]):
            return FILE_CALL_MS + length * MS_PER_BYTE
        case "lookup", _:
            return LOOKUP_MS
    return FILE_CALL_MS if name in _DISK_CALLS else 0


def _machine() -> dict[str, object]:
    return {
        "arch": platforms.node_architecture(),
        "cores": os.cpu_count(),
        "cwd": str(Path.cwd()),
        "homedir": str(Path.home()),
        "tmpdir": platforms.node_temporary_folder(),
    }
