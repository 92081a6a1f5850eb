"""Gathers the rows that a real runtime sends, until a reader takes them as a chunk."""

from collections.abc import Callable
from struct import Struct
from threading import Condition

from evtui import platforms
from evtui.errors import EXIT_LIMIT, Ending, Reason
from evtui.launch import MILLION, Launch
from evtui.live.probing import Probing
from evtui.trace.console import shown_text
from evtui.trace.feed import Feed
from evtui.trace.schema import TABLES, Chunk
from evtui.trace.store import Trace

CHUNK_EVERY_S = 0.02
STEPS_PER_CALLBACK = 100_000
PARTS = [*TABLES, "text"]
MOST_ROWS = 2_000_000_000
"""Of one table. The recorder numbers them in 32 bits."""
HEADER = Struct(f"<{len(PARTS) + 1}i")
"""The length of each part, and of the question that follows them. See `js/message.js`."""


def split(lengths: tuple[int, ...], body: bytes) -> dict[str, bytes]:
    """The parts that are not empty."""
    parts, start = {}, 0
    for name, length in zip(PARTS, lengths, strict=False):
        if length:
            parts[name] = body[start : start + length]
            start += length
    return parts


class Inbox(Feed):
    """The sender waits for the reader only once that is a quarter of the limit behind."""

    def __init__(self, launch: Launch, probing: Probing, keeps_only_the_end: bool) -> None:
        self.launch, self.probing = launch, probing
        self._most_bytes = launch.limits.trace * MILLION
        self._keeps_only_the_end = keeps_only_the_end
        self._parts = {name: bytearray() for name in PARTS}
        self._changed = Condition()
        self.ending: Ending | None = None
        self.runtime = self.exit_report = ""
        self.is_exit_report_shown = True
        self.printed_by_tools: Callable[[], str] | None = None
        self._received = dict.fromkeys(PARTS, 0)
        self.is_read = False
        """Until it has run one of the user's files, nothing takes its rows."""
        self._sources_sent = self._sites_sent = self._unrecorded_sent = 0
        self._end_time: float | None = None
        self.may_block = True
        """False while the program is being stopped, since it must be free to clean up."""

    def read(self) -> Chunk:
        with self._changed:
            platforms.wait_for(self._changed, lambda: self.ending or any(self._parts.values()))
            self._changed.wait_for(lambda: self.ending or self._is_full(), CHUNK_EVERY_S)
            rows = {name: bytes(part) for name, part in self._parts.items()}
            for part in self._parts.values():
                part.clear()
            self._changed.notify_all()
            sites = self.probing.sites[self._sites_sent :]  # First, so that their sources exist.
            sources = self.probing.sources[self._sources_sent :]
            self._sources_sent += len(sources)
            self._sites_sent += len(sites)
            unrecorded = tuple(self.probing.unrecorded[self._unrecorded_sent :])
            self._unrecorded_sent += len(unrecorded)
            text = rows.pop("text")
            return Chunk(
                *(sources, sites, rows, text, self.ending, self._end_time),
                runtime=self.runtime,
                unrecorded=unrecorded,
                exit_report=self.exit_report,
                most_bytes=self._most_bytes if self._keeps_only_the_end else None,
                is_exit_report_shown=self.is_exit_report_shown,
                is_from_a_server=bool(self.launch.live and self.launch.live.url),
                printed_by_tools=self.printed_by_tools,
            )

    def unread_output(self) -> str:
        """What a process whose rows nobody reads has written to the terminal."""
        with self._changed:
            if self.is_read:
                return ""
            rows = {name: bytes(self._parts[name]) for name in ("writes", "strings", "text")}
        trace, text = Trace(self.launch.host), rows.pop("text")
        trace.add(Chunk([], [], rows, text))
        return shown_text(trace)

    def _is_full(self) -> bool:
        return sum(map(len, self._parts.values())) > self._most_bytes / 4

    def take(self, parts: dict[str, bytes]) -> None:
        with self._changed:
            was_empty = not any(self._parts.values())
            for name, rows in parts.items():
                self._received[name] += len(rows)
                if name in TABLES and self._received[name] > MOST_ROWS * TABLES[name].row.size:
                    message = f"reached {MOST_ROWS:,} rows, which is as far as it can count"
                    self.end(Ending(Reason.LIMIT, EXIT_LIMIT, message))
            for name, rows in () if self.ending else parts.items():
                self._parts[name] += rows
            if not self._keeps_only_the_end and sum(self._received.values()) > self._most_bytes:
                self.end(self.launch.limits.reached("trace").ending)
            if was_empty or self._is_full():  # Waking the reader for each message is slow.
                self._changed.notify_all()
            if self._is_full() and not self.is_read:
                message = "had reached its limit before any of your files was loaded"
                self.end(Ending(Reason.LIMIT, EXIT_LIMIT, message))
            while self._is_full() and self.may_block and not self.ending:
                self._changed.wait(CHUNK_EVERY_S)

    def end(self, ending: Ending, time: float | None = None) -> None:
        """The time is the trace's own, if the end came long after the last step."""
        with self._changed:
            if not self.ending:
                self.ending, self._end_time = ending, time
            self._changed.notify_all()
