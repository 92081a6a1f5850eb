"""A trace in memory: a column of numbers for each field of each table."""

from array import array
from bisect import bisect_left
from struct import Struct
from typing import Any

from evtui.trace.events import (
    DEFAULT_THREADS,
    NO_SITE,
    NONE,
    TABLES,
    Chunk,
    Ending,
    Site,
    Source,
    StepKind,
    Stream,
    Table,
    Unrecorded,
)


class Columns:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._size = Struct(table.row_format).size
        self.doubles = {name: array("d") for name in table.doubles}
        self.integers = {name: array("i") for name in table.integers}

    def __getitem__(self, name: str) -> "array[int]":
        return self.integers[name]

    def __len__(self) -> int:
        return len(self.integers[self._table.integers[0]])

    def extend(self, rows: bytes) -> None:
        if self.doubles:
            doubles = array("d", rows)
            for index, double_column in enumerate(self.doubles.values()):
                double_column += doubles[index :: self._size // 8]
        integers = array("i", rows)
        for index, column in enumerate(self.integers.values(), 2 * len(self.doubles)):
            column += integers[index :: self._size // 4]


class Trace:
    def __init__(self, host: str) -> None:
        self.host = host
        self.sources: list[Source] = []
        self.sites: list[Site] = []
        self._sites_in_order: list[int] = []
        self._lines: dict[int, list[str]] = {}
        self.ending: Ending | None = None
        self.threads = DEFAULT_THREADS
        self._tables = {name: Columns(table) for name, table in TABLES.items()}
        self.text = bytearray()
        self.steps, self.frames = self._tables["steps"], self._tables["frames"]
        self.jobs, self.moves = self._tables["jobs"], self._tables["moves"]
        self.writes, self.page = self._tables["writes"], self._tables["page"]
        self.marks, self.promises = self._tables["marks"], self._tables["promises"]
        self.settlements, self.waits = self._tables["settlements"], self._tables["waits"]
        self.values = self._tables["values"]
        self.runtime = ""
        self.unrecorded: list[Unrecorded] = []
        self.times = self.steps.doubles["time"]

    def __len__(self) -> int:
        return len(self.times)

    def add(self, chunk: Chunk) -> None:
        self.sources += chunk.sources
        self.sites += chunk.sites
        self.text += chunk.text
        self.unrecorded += chunk.unrecorded
        for name, rows in chunk.rows.items():
            self._tables[name].extend(rows)
        own = self.columns()
        for name, column in (chunk.columns or {}).items():
            own[name] += column
        self._amend_jobs()
        self.ending, self.threads = chunk.ending, chunk.threads
        self.runtime = chunk.runtime or self.runtime
        if chunk.ending and self.times:
            if chunk.exit_report:
                self._add_exit_report(chunk.exit_report)
            time = self.times[-1] if chunk.end_time is None else chunk.end_time
            last = Struct(TABLES["steps"].row_format)
            self.steps.extend(last.pack(time, StepKind.END, NO_SITE, NONE, 0, NONE, NONE))

    def _add_exit_report(self, report: str) -> None:
        strings = self._tables["strings"]
        row = array("i", [len(self), Stream.STDERR, len(strings), NONE])
        self.writes.extend(row.tobytes())
        self.text += report.encode("utf-16-le")
        strings["end"].append(len(self.text) // 2)

    def _amend_jobs(self) -> None:
        columns = self._tables["amendments"].integers.values()
        kinds, sites, names = (self.jobs[name] for name in ("kind", "site", "name"))
        for job, kind, site in zip(*columns, strict=True):
            kinds[job] = kind
            if site != NONE:
                sites[job], names[job] = site, NONE
        for column in columns:
            del column[:]

    def columns(self) -> "dict[str, array[Any]]":
        named: dict[str, array[Any]] = {}
        for table, columns in self._tables.items():
            if table != "amendments":
                named |= {f"{table}.{name}": each for name, each in columns.doubles.items()}
                named |= {f"{table}.{name}": each for name, each in columns.integers.items()}
        return named

    def sites_from(self, line: tuple[int, int]) -> list[int]:
        """The sites from a line of a source onwards, in the order of the text."""
        if len(self._sites_in_order) != len(self.sites):
            self._sites_in_order = sorted(range(len(self.sites)), key=self.sites.__getitem__)
        first = bisect_left(self._sites_in_order, line, key=lambda i: self.sites[i][:2])
        return self._sites_in_order[first:]

    def place(self, site: Site, longest: int) -> str:
        """The line, after the file's name unless that is the main one or too long."""
        name = self.sources[site.source].name.rpartition("/")[2] if site.source else ""
        place = f"{name}:{site.line}"
        return f"…:{site.line}" if name and len(place) > longest else place

    def excerpt(self, site: Site, most_lines: float = 1) -> str:
        """The start of its code, on one line."""
        if site.source not in self._lines:
            self._lines[site.source] = self.sources[site.source].text.split("\n")
        last = int(min(site.end_line, site.line - 1 + most_lines))
        lines = self._lines[site.source][site.line - 1 : last]
        if last == site.end_line:
            lines[-1] = lines[-1][: site.end_column]
        return " ".join("\n".join(lines)[site.column :].split())

    def string(self, index: int) -> str:
        ends = self._tables["strings"]["end"]
        start = ends[index - 1] if index else 0
        return self.text[2 * start : 2 * ends[index]].decode("utf-16-le", "replace")
