"""A trace in a file. `docs/recordings.md` describes the format."""

import json
import sys
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from evtui.trace.events import Chunk, Ending, Reason, Site, Source, misuse
from evtui.trace.soundness import check_sound
from evtui.trace.store import Trace

FORMAT, VERSION = "evtui recording", 1


def write_recording(trace: Trace, file: BinaryIO) -> None:
    assert trace.ending
    reason, exit_code, message = trace.ending
    header = {
        "format": FORMAT,
        "version": VERSION,
        "host": trace.host,
        "runtime": trace.runtime,
        "threads": trace.threads,
        "ending": {"reason": reason.name, "exit": exit_code, "message": message},
        "end_time": trace.times[-1],
        "sources": trace.sources,
        "sites": trace.sites,
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("trace.json", json.dumps(header))
        archive.writestr("text", trace.text)
        for name, column in trace.columns().items():
            rows = len(column) - name.startswith("steps.")  # The reader adds the last.
            archive.writestr(name, memoryview(_little_endian(column))[:rows].cast("B"))


def read_recording(path: Path, most_bytes: int) -> tuple[str, Chunk]:
    """Its host, and all of it."""
    with damage_reported(path):
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > most_bytes:
                    raise misuse(
                        f"{path} holds over {most_bytes:,} bytes (raise --limit memory=MB)"
                    )
                return _read(archive, path)
        except OSError as error:
            raise misuse(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def damage_reported(path: Path | str) -> Iterator[None]:
    """Numbers that are each in range can still contradict each other, which shows only in use."""
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, AssertionError, StopIteration),
        *(ArithmeticError, LookupError, TypeError, ValueError),
    ) as error:
        cause = str(error) or "its tables disagree"
        raise misuse(f"{path} is cut off, damaged, or not a recording: {cause}") from None


def _read(archive: zipfile.ZipFile, path: Path) -> tuple[str, Chunk]:
    header = json.loads(archive.read("trace.json"))
    if header["format"] != FORMAT:
        raise ValueError("it is of another format")
    if header["version"] > VERSION:
        versions = f"format {header['version']}, and this evtui reads up to {VERSION}"
        raise misuse(f"{path} was made by a newer evtui: it has {versions}")
    host, ending, columns = header["host"], header["ending"], Trace("node").columns()
    for name, column in columns.items():
        column.frombytes(archive.read(name))
        columns[name] = _little_endian(column)
    whole = Chunk(
        [Source(*each) for each in header["sources"]],
        [Site(*each) for each in header["sites"]],
        {},
        archive.read("text"),
        Ending(Reason[ending["reason"]], ending["exit"], ending["message"]),
        float(header["end_time"]),
        header["threads"],
        header["runtime"],
        columns,
    )
    check_sound(host, whole)
    return host, whole


def _little_endian(column: "array[Any]") -> "array[Any]":
    if sys.byteorder == "big":
        column = column[:]
        column.byteswap()
    return column
