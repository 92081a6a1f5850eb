"""A trace in a file. `docs/recordings.md` describes the format."""

import json
import sys
import zipfile
import zlib
from array import array
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

from evtui.errors import Ending, Reason, misuse
from evtui.hosts import HOSTS, NODE, Host
from evtui.trace.kinds import AT_THE_FRONT, TIMED_QUEUES, Move, Omission
from evtui.trace.schema import TABLES, Chunk, Dropped, Site, Source, Unrecorded
from evtui.trace.soundness import check_sound
from evtui.trace.store import Trace

FORMAT, VERSION = "evtui recording", 2
HEADER = "trace.json"

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ArithmeticError, LookupError, TypeError, ValueError),
)
"""What reading a bad file can raise. Once it has been read, any error is a fault of ours."""


def write_recording(traces: Sequence[Trace], file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, trace in enumerate(traces):
            _write(trace, archive, _folder(number))


def _folder(number: int) -> str:
    """The first trace is at the top, and each further process or worker has a folder."""
    return f"{number + 1}/" if number else ""


def _write(trace: Trace, archive: zipfile.ZipFile, folder: str) -> None:
    assert trace.ending
    reason, exit_code, message, is_unmodelled = trace.ending
    header = {
        "format": FORMAT,
        "version": VERSION,
        "host": trace.host.name,
        "runtime": trace.runtime,
        "threads": trace.threads,
        "ending": {
            "reason": reason.name,
            "exit": exit_code,
            "message": message,
            "unmodelled": is_unmodelled,
        },
        "end_time": trace.times[-1],
        "sources": trace.sources,
        "sites": trace.sites,
        "unrecorded": [(each.reason.name, each.file, each.line) for each in trace.unrecorded],
        "dropped": trace.dropped,
        "from_a_server": trace.is_from_a_server,
        "command_failure": trace.command_failure,
    }
    archive.writestr(folder + HEADER, json.dumps(header))
    archive.writestr(f"{folder}text", trace.text)
    for name, column in trace.columns().items():
        rows = len(column) - name.startswith("steps.")  # The reader adds the last.
        archive.writestr(folder + name, memoryview(_little_endian(column))[:rows].cast("B"))


def is_recording(path: Path) -> bool:
    """Of any version."""
    start = json.dumps({"format": FORMAT}).removesuffix("}").encode()
    try:
        with zipfile.ZipFile(path) as archive:
            return _inflate(archive, HEADER, len(start)) == start
    except _DAMAGE:
        return False


def read_recording(path: Path, most_bytes: int) -> tuple[Host, *tuple[Chunk, ...]]:
    """Its host, and all of each of its traces."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise misuse(f"cannot read {path}: {error.strerror}") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > most_bytes:
                raise misuse(f"{path} holds over {most_bytes:,} bytes (raise --limit memory=MB)")
            stored = set(archive.namelist())
            count = sum(name.endswith(f"/{HEADER}") for name in stored) + 1
            traces = [_read(archive, stored, path, _folder(number)) for number in range(count)]
            return traces[0][0], *(whole for _, whole in traces)
    except (*_DAMAGE, OSError) as error:
        raise misuse(f"{path} is cut off, damaged, or not a recording: {error}") from None


def _inflate(archive: zipfile.ZipFile, name: str, most_bytes: int | None = None) -> bytes:
    """No more than its header claims. Python can bound that for deflate, but not LZMA or bzip2."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"its {name} is not compressed with deflate")
    with archive.open(entry) as member:
        return member.read(entry.file_size if most_bytes is None else most_bytes)


def _read(
    archive: zipfile.ZipFile, stored: set[str], path: Path, folder: str
) -> tuple[Host, Chunk]:
    header = json.loads(_inflate(archive, folder + HEADER))
    if header["format"] != FORMAT:
        raise ValueError("it is of another format")
    if header["version"] > VERSION:
        versions = f"format {header['version']}, and this evtui reads up to {VERSION}"
        raise misuse(f"{path} was made by a newer evtui: it has {versions}")
    host, ending = HOSTS[header["host"]], header["ending"]
    columns = _read_columns(archive, stored, folder)
    unrecorded = header.get("unrecorded", ())  # Version 1 has none.
    whole = Chunk(
        [Source(*each) for each in header["sources"]],
        [Site(*each) for each in header["sites"]],
        {},
        _inflate(archive, f"{folder}text"),
        Ending(
            Reason[ending["reason"]],
            ending["exit"],
            ending["message"],
            bool(ending.get("unmodelled")),
        ),
        float(header["end_time"]),
        header["threads"],
        header["runtime"],
        columns,
        tuple(Unrecorded(Omission[why], str(file), int(line)) for why, file, line in unrecorded),
        dropped=Dropped(*header.get("dropped", ())),
        # An older recording does not say, and any real page may have come from one.
        is_from_a_server=bool(header.get("from_a_server", host.has_page and header["runtime"])),
        command_failure=int(header.get("command_failure", 0)),
    )
    check_sound(whole)
    if header["version"] == 1 and whole.runtime:
        _put_unlisted_jobs_first(columns)
    return host, whole


def _read_columns(
    archive: zipfile.ZipFile, stored: set[str], folder: str
) -> "dict[str, array[Any]]":
    """A table that is newer than the recording is empty, and a newer column has its default."""
    columns = Trace(NODE).columns()
    for table_name, table in TABLES.items():
        rows = 0
        for column in table.columns if table.is_stored else ():
            name = f"{table_name}.{column.name}"
            if folder + name in stored:
                columns[name] = _little_endian(
                    array(column.typecode, _inflate(archive, folder + name))
                )
                rows = len(columns[name])
            elif column.default is not None:
                columns[name] = array(column.typecode, [column.default]) * rows
    return columns


def _put_unlisted_jobs_first(columns: "dict[str, array[Any]]") -> None:
    """Version 1 did not mark them. Each joins its queue in the row before it runs."""
    moves = zip(columns["moves.job"], columns["moves.queue"], columns["moves.move"], strict=True)
    for row, ((job, queue, move), following) in enumerate(pairwise(moves)):
        if move == Move.JOIN and queue not in TIMED_QUEUES and following == (job, queue, Move.RUN):
            columns["moves.due"][row] = AT_THE_FRONT


def _little_endian(column: "array[Any]") -> "array[Any]":
    if sys.byteorder == "big":
        column = column[:]
        column.byteswap()
    return column
