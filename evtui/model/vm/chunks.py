"""Empties the shared rings into chunks, and stops a recording that has grown too large."""

import time
from collections.abc import Callable

from evtui import platforms
from evtui.errors import Ending
from evtui.launch import MILLION, Limits
from evtui.runtime.memory import Ring
from evtui.runtime.protocol import SHARED_TABLES
from evtui.source.probes import Program
from evtui.trace.kinds import NONE, Move, Queue
from evtui.trace.schema import TABLES, Chunk

Counts = dict[str, int]
_REFERRED_TO = ("promises", "jobs", "frames", "strings", "text")
_READING_ORDER = (*(name for name in SHARED_TABLES if name not in _REFERRED_TO), *_REFERRED_TO)

OWN_MEGABYTES = 150
"""What Python and V8 take before a program has any."""


class ChunkSender:
    def __init__(
        self,
        rings: dict[str, Ring],
        program: Program,
        limits: Limits,
        send: Callable[[Chunk], None],
    ) -> None:
        self._rings = rings
        self._program = program
        self._limits = limits
        self._send = send
        self._sources_sent = self._sites_sent = 0
        # The count starts at the parent's.
        self._own_megabytes = max(OWN_MEGABYTES, platforms.megabytes_used())
        # Not in the ring, which a running callback may be writing to. No queue has two writers.
        self._loop_moves = bytearray()
        self._pack_move = TABLES["moves"].row.pack
        self.seconds_blocked = 0.0
        """How long the reader has kept us waiting, as it does while the user is far behind."""

    def add_move(
        self, queue: Queue, job: int, move: Move, step: int, due: float = 0.0, start: float = NONE
    ) -> None:
        self._loop_moves += self._pack_move(step, queue, job, move, due, start)

    def counts(self) -> Counts:
        """Read so that a row's references are covered even while JavaScript is writing."""
        return {name: self._rings[name].written for name in _READING_ORDER}

    def flush(self, counts: Counts, ending: Ending | None, now: float, threads: int) -> None:
        sources, sites = self._program.sources, self._program.sites
        rows = {name: self._rings[name].take(counts[name]) for name in TABLES}
        rows["moves"] += self._loop_moves
        self._loop_moves.clear()
        text = self._rings["text"].take(counts["text"])
        began = time.monotonic()
        self._send(
            Chunk(
                sources[self._sources_sent :],
                sites[self._sites_sent :],
                rows,
                text,
                ending,
                now,
                threads,
            )
        )
        self.seconds_blocked += time.monotonic() - began
        self._sources_sent, self._sites_sent = len(sources), len(sites)

    def check_limits(self) -> None:
        limits, counts = self._limits, self.counts()
        if counts["jobs"] > limits.callbacks:
            raise limits.reached("callbacks")
        if counts["promises"] > limits.promises:
            raise limits.reached("promises")
        # V8's own limit covers neither buffers nor files in memory.
        if platforms.megabytes_used() > limits.memory + self._own_megabytes:
            raise limits.reached("memory")
        if counts["writes"] > limits.writes:
            raise limits.reached("writes")
        if counts["text"] > limits.output * MILLION:
            raise limits.reached("output")
