"""A running program, as an event loop sees it: callbacks to run, requests to hear, a clock."""

import os
import time
from collections.abc import Callable
from typing import Any

from evtui.errors import Ending, fault
from evtui.launch import MILLION, Launch
from evtui.model.vm.channel import Channel
from evtui.model.vm.chunks import ChunkSender
from evtui.model.vm.isolate import Isolate
from evtui.model.vm.services import services
from evtui.model.vm.stopwatch import Stopwatch
from evtui.runtime.bundle import bundle
from evtui.runtime.generated import host_settings
from evtui.runtime.memory import Memory
from evtui.runtime.protocol import Signal, Slot, Unvaried
from evtui.source.probes import Program
from evtui.trace.kinds import DEFAULT_THREADS, NONE, Stage, entry_code
from evtui.trace.schema import Chunk, step_outside_code

STEPS_PER_CALLBACK = 2_000_000
TURNS_BETWEEN_CLEAN_UPS = 10_000
CHECK_LIMITS_EVERY_S = 0.05
SETTLE_S = 0.0005
"""A running thread's count of rows may become visible to us before the rows do."""

RequestHandler = Callable[[int, float, float, int], None]
"""Takes the job, the time of the request, the delay asked for, and the step that shows it."""

# Enum members are slow to look up and to use as numbers.
_RETURNED, _THREW, _RUN_JOB = map(int, (Signal.RETURNED, Signal.THREW, Signal.RUN_JOB))
_TICKS, _MICROTASKS, _REJECTIONS = map(int, (Slot.TICKS, Slot.MICROTASKS, Slot.REJECTIONS))
_RUN_MORE, _HAS_MORE = int(Signal.RUN_MORE), int(Slot.HAS_MORE)
_ENTRY_CODES = {stage: (entry_code(stage, False), entry_code(stage, True)) for stage in Stage}


class Machine:
    def __init__(
        self, launch: Launch, timing: dict[str, object], send: Callable[[Chunk], None]
    ) -> None:
        self.limits = launch.limits
        self.handlers: dict[int, RequestHandler] = {}
        self.source, self.path, self.is_scenario = launch.source, launch.path, launch.is_scenario
        self.threads = DEFAULT_THREADS
        self.program = Program(launch.source, launch.is_inspected)
        self.services = services(self.program, launch.host)
        settings: dict[str, object] = {
            "host": host_settings(launch.host),
            "path": launch.path,
            **timing,
        }
        settings["isInspected"] = launch.is_inspected
        settings["isExplored"] = launch.is_explored
        settings["isRacing"] = launch.schedule is not None
        settings["stepsPerCallback"] = STEPS_PER_CALLBACK
        settings["env"], settings["argv"] = dict(os.environ), launch.arguments
        settings["measurements"] = launch.measurements.for_runtime()
        library = "model/browser/js" if launch.host.has_page else "model/node/js"
        self._isolate = Isolate(self.program.runtime, self.limits.memory * MILLION)
        memory = Memory(self._isolate.memory, self._flush)
        self._cells, self._clock = memory.cells, memory.clock
        self._steps, self._requests = memory.rings["steps"], memory.rings["requests"]
        self._chunks = ChunkSender(memory.rings, self.program, self.limits, send)
        channel = self._channel = Channel(memory)
        self._isolate.load(
            bundle(self.program.runtime, ("model/js", library), settings), channel.take_turn
        )
        self.stopwatch = Stopwatch(
            lambda: channel.javascript_seconds,
            lambda: self._chunks.counts() | {"sites": len(self.program.sites)},
        )
        self.services["measure"] = self.stopwatch.read
        self.move = self._chunks.add_move
        self._callback, self._callback_seen = NONE, 0.0
        self._next_check = 0.0
        self.on_run: Callable[[int], None] | None = None

    def drive(self, loop: Callable[[], Ending]) -> Ending:
        """Only the loop may run code. Raises `Ended` if it does, or if a callback meets a limit."""
        return self._channel.drive(loop, self._isolate.serve, self._look_in)

    @property
    def now(self) -> float:
        return self._clock[0]

    @now.setter
    def now(self, value: float) -> None:
        self._clock[0] = value

    @property
    def ticks(self) -> int:
        return self._cells[_TICKS]

    @property
    def microtasks(self) -> int:
        return self._cells[_MICROTASKS]

    @property
    def has_rejections(self) -> bool:
        return self._cells[_REJECTIONS] > 0

    @property
    def has_more(self) -> bool:
        return self._cells[_HAS_MORE] > 0

    @property
    def statements(self) -> int:
        return self._cells[Slot.STATEMENTS]

    @property
    def unvaried(self) -> set[Unvaried]:
        return {kind for kind in Unvaried if self._cells[Slot.UNVARIED] >> kind & 1}

    def note_random(self) -> None:
        self._cells[Slot.UNVARIED] |= 1 << Unvaried.RANDOM_NUMBERS

    @property
    def next_step(self) -> int:
        return self._steps.written

    # Running code. Each returns False if the code threw.

    def run_script(self, code: str, site: int) -> bool:
        """Only a script of its own puts `let` and `class` in the global scope; eval would not."""
        self._clean_up_after(TURNS_BETWEEN_CLEAN_UPS // 20)
        self.call("beginScript", site)
        self._isolate.serve(code)
        return self._until_done(Signal.LEAVE)

    def run(self, job: int) -> bool:
        if self.on_run:
            self.on_run(job)
        self._clean_up_after(TURNS_BETWEEN_CLEAN_UPS)
        return self._until_done(_RUN_JOB, job)

    def run_batch(self, jobs: list[int]) -> bool:
        """In one turn, up to the first that throws, makes a request or queues anything.

        Each is announced to the handler of BEGIN_IN_BATCH, and not to `on_run`.
        """
        self._clean_up_after(TURNS_BETWEEN_CLEAN_UPS)
        self._channel.write(jobs)
        return self._until_done(Signal.RUN_BATCH)

    def _clean_up_after(self, turns: int) -> None:
        """Each turn leaves a handle, which MiniRacer frees only between two evals."""
        channel = self._channel
        if channel.turns > turns:
            spent = channel.javascript_seconds
            self._isolate.serve()
            channel.exchange(Signal.LEAVE)
            channel.turns, channel.javascript_seconds = 0, spent

    def run_at(self, job: int, time: float) -> bool:
        """For a callback that is told its frame's time, or its deadline."""
        self._clock[1] = time
        return self.run(job)

    def run_more(self) -> bool:
        return self._until_done(_RUN_MORE)

    def run_ticks(self) -> bool:
        return self._until_done(Signal.RUN_TICKS)

    def run_microtasks(self) -> bool:
        return self._until_done(Signal.RUN_MICROTASKS)

    def call(self, name: str, *arguments: object) -> Any:
        """Call one of the runtime's functions."""
        self._channel.write([name, arguments])
        returned = self._until_done(Signal.CALL)
        result = self._channel.read()
        if not returned:
            raise fault(f"The runtime failed in {name}: {result}")
        return result

    # Writing the loop's part of the trace.

    def enter(self, stage: Stage, has_work: bool, iteration: int) -> None:
        kind = _ENTRY_CODES[stage][has_work]
        self._steps.append(step_outside_code(self._clock[0], kind, iteration))

    def step(self, kind: int, detail: int = NONE) -> None:
        self._steps.append(step_outside_code(self._clock[0], kind, detail))

    def finish(self, ending: Ending) -> None:
        self._flush(ending)

    def close(self) -> None:
        """Only for a process that will run another."""
        self._isolate.close()

    # Waiting for JavaScript.

    def _until_done(self, command: int, argument: int = 0) -> bool:
        signal = self._channel.exchange(command, argument)
        while signal not in (_RETURNED, _THREW):
            if signal == Signal.ASK:
                if self._requests.has_rows:
                    self._hear_requests(self._requests.written)
                name, *arguments = self._channel.read()
                self._channel.write(self.services[name](*arguments))
            else:
                self._flush_within_limits()
            self._check_callback_time()
            signal = self._channel.exchange(Signal.ANSWER)
        if self._requests.has_rows:
            self._hear_requests(self._requests.written)
        return signal == _RETURNED

    def _look_in(self) -> None:
        """From another thread, while a callback runs."""
        if self._isolate.is_out_of_memory:
            raise self.limits.reached("memory")
        if failure := self._isolate.failure:
            raise fault(failure)
        self._flush_within_limits()
        self._check_callback_time()

    def _check_callback_time(self) -> None:
        now = time.monotonic() - self._chunks.seconds_blocked
        if now > self._next_check:
            self._next_check = now + CHECK_LIMITS_EVERY_S
            self._chunks.check_limits()
        if self._callback != self._cells[Slot.CALLBACKS_STARTED]:
            self._callback, self._callback_seen = self._cells[Slot.CALLBACKS_STARTED], now
        elif now - self._callback_seen > self.limits.seconds:
            raise self.limits.reached("seconds")

    def _hear_requests(self, up_to: int) -> None:
        rows = self._requests.row.iter_unpack(self._requests.take(up_to))
        for when, delay, step, request, job in rows:
            self.handlers[request](job, when, delay, step)

    def _flush(self, ending: Ending | None = None) -> None:
        counts = self._chunks.counts()
        if self._channel.is_javascript_running:
            time.sleep(SETTLE_S)
        self._hear_requests(counts["requests"])
        self._chunks.flush(counts, ending, self.now, self.threads)

    def _flush_within_limits(self) -> None:
        self._flush()
        self._chunks.check_limits()
