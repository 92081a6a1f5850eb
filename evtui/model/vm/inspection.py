"""The worker's side of a question about values. `js/inspection/` looks at them."""

from collections.abc import Callable
from typing import Any

from evtui.errors import Ended, Reason
from evtui.model.value_queries import Hits, Value, ValueQuery, Values
from evtui.model.vm.machine import Machine
from evtui.source.expressions import only_reads
from evtui.trace.kinds import Mark
from evtui.trace.schema import TABLES, Chunk

_STEP, _MARK = (TABLES[name].row for name in ("steps", "marks"))


class Inspection:
    def __init__(self, send: Callable[[object], None]) -> None:
        self._send = send
        self._steps = 0

    def begin(self, machine: Machine, question: ValueQuery) -> None:
        def answer(step: int, site: int, rows: list[list[Any]]) -> None:
            self._send(Values(step, site, [Value(*row) for row in rows]))

        def finish() -> None:
            raise Ended(Reason.FINISHED, 0)

        assert machine.program.viewpoints
        machine.services["scopes"] = machine.program.viewpoints.scopes
        machine.services |= {"answer": answer, "finishLooking": finish}
        watches = [(code, only_reads(code)) for code in question.watches]
        converted = {"watches": watches, "measurements": question.measurements.for_runtime()}
        machine.call("look", question._asdict() | converted)

    def take(self, chunk: Chunk) -> None:
        """The asker has the trace already, so only the conditions' results go on."""
        self._steps += len(chunk.rows["steps"]) // _STEP.size
        hits = {
            step: kind == Mark.CONDITION_THREW
            for step, kind, *_ in _MARK.iter_unpack(chunk.rows["marks"])
            if kind in (Mark.CONDITION_HELD, Mark.CONDITION_THREW)
        }
        self._send(Hits(self._steps, hits))
        if chunk.ending:
            self._send(Chunk([], [], {}, b"", chunk.ending))
