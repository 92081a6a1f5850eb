"""Node's event loop: libuv's phases, and what Node does between callbacks."""

import math
from typing import NoReturn

from evtui.loop.node_immediates import Immediates
from evtui.loop.node_io import Io
from evtui.loop.node_modules import Modules
from evtui.loop.node_pool import ThreadPool
from evtui.loop.node_timers import Timers
from evtui.loop.node_versions import Version
from evtui.loop.timing import Timing
from evtui.system.calls import Calls
from evtui.system.disk import Disk
from evtui.system.sockets import Sockets
from evtui.trace.events import EXIT_LIMIT, Ended, Ending, Reason, Stage, StepKind
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request

EXIT_UNCAUGHT = 1
EXIT_HANDLER_FAILED = 7


class NodeLoop:
    def __init__(self, machine: Machine, timing: Timing, version: Version) -> None:
        self._machine, self._timing, self._version = machine, timing, version
        self._timers = self._make_timers()
        self._immediates = Immediates(machine, version)
        disk = Disk(lambda: timing.EPOCH + machine.now)
        self._io = Io(machine, self._make_pool(Calls(disk)))
        self._modules = Modules(machine, disk, version.has_es_modules)
        self._iteration = 0
        machine.services["socket"] = Sockets().call
        machine.services["iteration"] = lambda: self._polls
        self._polls = 0
        machine.handlers[Request.CLEAR] = self._clear
        machine.handlers[Request.REF] = lambda job, _t, _d, step: self._reference(job, True, step)
        machine.handlers[Request.UNREF] = lambda job, _t, _d, step: self._reference(
            job, False, step
        )
        machine.services["firstTimer"] = self._first_timer

    def _make_timers(self) -> Timers:
        return Timers(self._machine, self._timing, self._version)

    def _make_pool(self, calls: Calls) -> ThreadPool:
        return ThreadPool(self._machine, self._timing, calls)

    def run(self) -> Ending:
        version = self._version
        self._main_script()
        while True:
            if self._is_alive() and not version.timers_come_first:
                self._run_timers()
            while self._is_alive():
                self._begin_iteration()
                if version.timers_come_first:
                    self._run_timers()
                self._pending()
                self._enter(Stage.IDLE_PREPARE)
                self._poll()
                self._pending_again()
                self._check()
                self._close()
                if not version.timers_come_first:
                    self._run_timers()
            self._before_exit()
            if not self._is_alive():
                return self._exit()

    def _is_alive(self) -> bool:
        return self._has_ready_work() or self._timers.referenced > 0 or self._io.is_active

    def _has_ready_work(self) -> bool:
        return bool(self._immediates.referenced or self._io.pending or self._io.closing)

    def _enter(self, stage: Stage, has_work: bool = False) -> None:
        self._machine.enter(stage, has_work, self._iteration)

    def _main_script(self) -> None:
        main = self._modules.compile_main()
        self._enter(Stage.MAIN, has_work=True)
        if not self._machine.call("runMain", main):
            self._uncaught()
        if main["format"] == "module":  # Node runs it from a microtask, so that drain goes on.
            self._drain_microtasks()
        self._drain()
        self._machine.now += self._timing.LOOP_START

    def _begin_iteration(self) -> None:
        if self._iteration == self._machine.limits.iterations:
            raise self._machine.limits.reached("iterations")
        self._iteration += 1
        self._machine.now += self._timing.LOOP_TURN

    def _run_timers(self) -> None:
        now = self._timing.millisecond(self._machine.now)
        self._enter(Stage.TIMERS, self._timers.has_due(now))
        if self._timers.armed_for <= now:
            self._timers.run_due(now, self._uncaught, self._drain)

    def _pending(self) -> None:
        self._enter(Stage.PENDING, bool(self._io.pending))
        if self._io.pending:
            self._io.run_pending(self._run_callback)

    def _pending_again(self) -> None:
        passes = self._version.pending_passes_after_poll
        while passes and self._io.pending:
            passes -= 1
            self._pending()

    def _poll(self) -> None:
        machine, ready_at = self._machine, self._io.next_ready
        self._polls += 1
        timeout = self._poll_timeout()
        gives_up_at = machine.now + timeout
        has_work = ready_at <= gives_up_at and ready_at < math.inf
        self._enter(Stage.POLL, has_work)
        if has_work:
            if ready_at > machine.now:
                machine.step(StepKind.WAIT, int(ready_at - machine.now))
                machine.now = ready_at + self._timing.WAKE_UP
            self._io.deliver(self._run_callback)
            return
        self._io.skip_poll()
        if timeout == math.inf:
            message = "stopped where Node would wait for ever, as no connection or message can come"
            raise Ended(Reason.LIMIT, EXIT_LIMIT, message)
        if timeout > 0:
            machine.step(StepKind.WAIT, int(timeout))
            machine.now = self._timing.wake_up(machine.now, int(timeout))

    def _poll_timeout(self) -> float:
        if self._has_ready_work() or not (self._timers.referenced or self._io.is_active):
            return 0
        return max(0, self._timers.armed_for - self._timing.millisecond(self._machine.now))

    def _close(self) -> None:
        self._enter(Stage.CLOSE, bool(self._io.closing))
        if self._io.closing:
            self._io.run_closing(self._run_callback)

    def _run_callback(self, job: int) -> None:
        if self._machine.run(job):
            self._drain()
        else:
            self._uncaught()

    def _check(self) -> None:
        self._enter(Stage.CHECK, bool(self._immediates.waiting))
        if self._version.drains_between_callbacks:
            self._drain()  # Whatever an error left behind.
        if self._immediates.waiting:
            self._immediates.run_waiting(self._uncaught, self._drain)

    def _before_exit(self) -> None:
        self._enter(Stage.EXIT, has_work=True)
        if self._machine.call("emitBeforeExit") == "threw":
            self._uncaught()
        self._drain()

    def _exit(self) -> Ending:
        machine = self._machine
        if machine.call("emitExit", None) == "threw":
            self._uncaught()
        self._drain()
        return Ending(Reason.FINISHED, (machine.call("exitCode") or 0) & 0xFF)

    def _drain(self) -> None:
        """Ticks, then microtasks, until both are empty; then rejections that nothing handled."""
        machine = self._machine
        while True:
            if machine.ticks:
                self._enter(Stage.TICKS, has_work=True)
                if not machine.run_ticks():
                    self._uncaught()
                    return  # The rest waits for the next drain.
            if machine.microtasks:
                self._drain_microtasks()
            elif machine.has_rejections:
                self._report_rejections()
            else:
                return

    def _drain_microtasks(self) -> None:
        if self._machine.microtasks:
            self._enter(Stage.MICROTASKS, has_work=True)
            while not self._machine.run_microtasks():
                self._uncaught()

    def _report_rejections(self) -> None:
        machine = self._machine
        handled_late, unhandled = machine.call("takeRejections")
        for index in range(handled_late):
            if machine.call("emitRejectionHandled", index) == "threw":
                self._uncaught()
        for index in range(unhandled):
            outcome = machine.call("emitUnhandledRejection", index)
            if outcome == "unheard":
                self._uncaught(Reason.UNHANDLED_REJECTION)
            elif outcome == "threw":
                self._uncaught()

    def _uncaught(self, reason: Reason = Reason.UNCAUGHT) -> None:
        """Returns only if the program handles the error."""
        machine = self._machine
        origin = "uncaughtException" if reason is Reason.UNCAUGHT else "unhandledRejection"
        outcome = machine.call("emitUncaught", origin)
        if outcome == "heard":
            # So that the loop turns, and drains, once more. It shows as the listener ends.
            self._immediates.add(machine.call("emptyImmediate"), machine.next_step - 1)
        elif outcome == "threw":
            self._crash(Reason.UNCAUGHT, machine.call("describeUncaught"), EXIT_HANDLER_FAILED)
        else:
            report = machine.call("describeUncaught")
            machine.call("emitExit", EXIT_UNCAUGHT)
            code = machine.call("exitCode")
            self._crash(reason, report, EXIT_UNCAUGHT if code is None else code)

    def _crash(self, reason: Reason, report: str, exit_code: int) -> NoReturn:
        self._machine.call("printError", report)
        raise Ended(reason, exit_code & 0xFF)

    def _clear(self, job: int, _time: float, _delay: float, step: int) -> None:
        self._timers.clear(job, step)
        self._immediates.clear(job, step)
        self._io.clear(job, step)

    def _reference(self, job: int, is_referenced: bool, step: int) -> None:
        self._timers.reference(job, is_referenced, step)
        self._immediates.reference(job, is_referenced, step)
        self._io.reference(job, is_referenced, step)

    def _first_timer(self) -> None:
        self._machine.now = self._timing.first_timer(self._machine.now)
