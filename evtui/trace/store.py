"""A trace in memory: a column of numbers for each field of each table."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from evtui.errors import Ending
from evtui.hosts import Host
from evtui.model.schedules import Measurements
from evtui.trace.kinds import DEFAULT_THREADS, NONE, Mark, StepKind, Stream
from evtui.trace.schema import (
    TABLES,
    WORKER,
    Chunk,
    Dropped,
    Site,
    Source,
    Table,
    Unrecorded,
    step_outside_code,
)


class Columns:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.by_name: dict[str, array[Any]] = {
            column.name: array(column.typecode) for column in table.columns
        }

    def __getitem__(self, name: str) -> "array[int]":
        return self.by_name[name]

    def __len__(self) -> int:
        return len(self.by_name[self._table.columns[0].name])

    def times(self, name: str) -> "array[float]":
        return self.by_name[name]

    def rows(self, *names: str, first: int = 0) -> Iterator[tuple[Any, ...]]:
        return zip(*(self.by_name[name][first:] for name in names), strict=True)

    def extend(self, rows: bytes) -> None:
        fields = {code: array(code, rows) for code in {c.typecode for c in self.by_name.values()}}
        for column, offset in zip(self.by_name.values(), self._table.offsets, strict=True):
            size = column.itemsize
            column.extend(fields[column.typecode][offset // size :: self._table.row.size // size])


class Trace:
    def __init__(self, host: Host) -> None:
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
        self.happenings, self.tallies = self._tables["happenings"], self._tables["tallies"]
        self.values = self._tables["values"]
        self.causes = self._tables["causes"]
        self.runtime = ""
        self.unrecorded: list[Unrecorded] = []
        self.dropped = Dropped()
        self.is_from_a_server = False
        self.command_failure = 0
        self.printed_by_tools: Callable[[], str] | None = None
        self.times = self.steps.times("time")

    def __len__(self) -> int:
        return len(self.times)

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.text) + sum(len(each) * each.itemsize for each in self.columns().values())

    @property
    def is_trimmed(self) -> bool:
        return any(self.dropped)

    def is_before_the_kept_part(self, step: int) -> bool:
        """The first step of a trimmed trace stands for all that came before."""
        return step <= 0 < self.dropped.steps

    def table(self, name: str) -> Columns:
        return self._tables[name]

    def add(self, chunk: Chunk) -> None:
        self.sources += chunk.sources
        self.sites += chunk.sites
        self.text += chunk.text
        self.unrecorded += chunk.unrecorded
        for name, rows in chunk.rows.items():
            if rows:
                self._tables[name].extend(rows)
        for name, column in (chunk.columns or {}).items():
            table, _, field = name.partition(".")
            self._tables[table][field].extend(column)
        self.dropped = chunk.dropped or self.dropped
        self.is_from_a_server |= chunk.is_from_a_server
        self.command_failure = chunk.command_failure
        self.printed_by_tools = chunk.printed_by_tools or self.printed_by_tools
        self._amend_jobs()
        self.ending, self.threads = chunk.ending, chunk.threads
        self.runtime = chunk.runtime or self.runtime
        if chunk.ending and self.times:
            if chunk.exit_report:
                self._add_exit_report(chunk.exit_report, chunk.is_exit_report_shown)
            time = self.times[-1] if chunk.end_time is None else chunk.end_time
            self.steps.extend(step_outside_code(time, StepKind.END))

    def _add_exit_report(self, report: str, is_shown: bool) -> None:
        strings = self._tables["strings"]
        write = len(self), Stream.STDERR, len(strings), NONE, is_shown
        self.writes.extend(TABLES["writes"].pack(*write))
        self.text += report.encode("utf-16-le")
        strings.extend(TABLES["strings"].pack(len(self.text) // 2))

    def held_steps(self) -> list[int]:
        """Where a run under `--schedule` parts from a plain one."""
        if Mark.HELD not in self.marks["kind"]:
            return []
        return [step for step, kind in self.marks.rows("step", "kind") if kind == Mark.HELD]

    def _amend_jobs(self) -> None:
        amendments = self._tables["amendments"]
        kinds, sites, names = (self.jobs[name] for name in ("kind", "site", "name"))
        for job, kind, site in amendments.rows("job", "kind", "site"):
            kinds[job] = kind
            if site != NONE:
                sites[job], names[job] = site, NONE
        for column in amendments.by_name.values():
            del column[:]

    def columns(self) -> "dict[str, array[Any]]":
        """Those that are stored, each as TABLE.COLUMN."""
        return {
            f"{table}.{name}": column
            for table, columns in self._tables.items()
            for name, column in columns.by_name.items()
            if TABLES[table].is_stored
        }

    @property
    def is_worker(self) -> bool:
        return self.runtime.endswith(WORKER)

    def measured(self) -> Measurements:
        """For a run that is to be the same as far as this one has gone."""
        rows = self._tables["measurements"].rows("step", "checkpoint", "milliseconds")
        return Measurements(tuple(rows), None)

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
