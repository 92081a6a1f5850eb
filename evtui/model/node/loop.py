"""Node's event loop: libuv's phases, and what Node does between callbacks."""

import math
from collections.abc import Callable
from typing import NoReturn

from evtui.errors import Ended, Ending, Reason, endless
from evtui.hosts import Host
from evtui.model.node.deadlines import Deadlines
from evtui.model.node.immediates import Immediates
from evtui.model.node.io import Io
from evtui.model.node.modules import Modules
from evtui.model.node.pool import ThreadPool
from evtui.model.node.system.sockets import Sockets
from evtui.model.node.timers import Timers
from evtui.model.timing import Timing
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.trace.kinds import Stage, StepKind

EXIT_UNCAUGHT = 1
EXIT_HANDLER_FAILED = 7


class NodeLoop:
    """All that timing decides is behind three seams: the deadlines, the pool and `before_poll`."""

    def __init__(
        self, machine: Machine, timing: Timing, host: Host, deadlines: Deadlines, pool: ThreadPool
    ) -> None:
        self._machine, self._timing, self._host, self._deadlines = machine, timing, host, deadlines
        self.timers = Timers(machine, host, deadlines)
        self.immediates = Immediates(machine, host)
        self.io = Io(machine, pool)
        self.before_poll: Callable[[], None] = lambda: None
        self._modules = Modules(machine, pool.disk, host)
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

    def run(self) -> Ending:
        host = self._host
        self._main_script()
        while True:
            if self.is_alive() and not host.timers_come_first:
                self._run_timers()
            while self.is_alive():
                self._begin_iteration()
                if host.timers_come_first:
                    self._run_timers()
                self._pending()
                self._enter(Stage.IDLE_PREPARE)
                self._poll()
                self._pending_again()
                self._check()
                self._close()
                if not host.timers_come_first:
                    self._run_timers()
            self._before_exit()
            if not self.is_alive():
                return self._exit()

    def is_alive(self) -> bool:
        return self.has_ready_work() or self.timers.referenced > 0 or self.io.is_active

    def has_ready_work(self) -> bool:
        return bool(self.immediates.referenced or self.io.pending or self.io.closing)

    def _enter(self, stage: Stage, has_work: bool = False) -> None:
        self._machine.enter(stage, has_work, self._iteration)

    def _main_script(self) -> None:
        main = self._modules.compile_main()
        self._enter(Stage.MAIN, has_work=True)
        has_returned, is_in_microtask = self._machine.call("runMain", main)
        if not has_returned:
            self._uncaught()
        if is_in_microtask:  # As an ES module usually is, so that drain goes on.
            self._drain_microtasks()
        self._drain()
        self._machine.now += self._timing.loop_start

    def _begin_iteration(self) -> None:
        if self._iteration == self._machine.limits.iterations:
            raise self._machine.limits.reached("iterations")
        self._iteration += 1
        self._machine.now += self._timing.LOOP_TURN

    def _run_timers(self) -> None:
        self._enter(Stage.TIMERS, self.timers.begin_pass())
        self.timers.finish_pass(self._uncaught, self._drain)

    def _pending(self) -> None:
        self._enter(Stage.PENDING, bool(self.io.pending))
        if self.io.pending:
            self.io.run_pending(self._run_callback)

    def _pending_again(self) -> None:
        passes = self._host.pending_passes_after_poll
        while passes and self.io.pending:
            passes -= 1
            self._pending()

    def _poll(self) -> None:
        self.before_poll()
        machine, ready_at = self._machine, self.io.next_ready
        self._polls += 1
        timeout = self._poll_timeout()
        gives_up_at = machine.now + timeout
        has_work = ready_at <= gives_up_at and ready_at < math.inf
        self._enter(Stage.POLL, has_work)
        if has_work:
            if ready_at > machine.now:
                machine.step(StepKind.WAIT, int(ready_at - machine.now))
                machine.now = ready_at + self._timing.WAKE_UP
            self.io.deliver(self._run_callback)
            return
        self.io.skip_poll()
        if timeout == math.inf:
            raise endless("wait for ever, as no connection or message can come")
        if timeout > 0:
            machine.step(StepKind.WAIT, int(timeout))
            machine.now = self._timing.wake_up(machine.now, int(timeout))

    def _poll_timeout(self) -> float:
        if self.has_ready_work() or not (self.timers.referenced or self.io.is_active):
            return 0
        return max(0, self._deadlines.armed_for - int(self._machine.now))

    def _close(self) -> None:
        self._enter(Stage.CLOSE, bool(self.io.closing))
        if self.io.closing:
            self.io.run_closing(self._run_callback)

    def _run_callback(self, job: int) -> None:
        if self._machine.run(job):
            self._drain()
        else:
            self._uncaught()

    def _check(self) -> None:
        self._enter(Stage.CHECK, bool(self.immediates.waiting))
        if self._host.drains_before_check:
            self._drain()
        if self.immediates.waiting:
            self.immediates.run_waiting(self._uncaught, self._drain)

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

    def _drain(self) -> bool:
        """Ticks, then microtasks, until both are empty; then rejections that nothing handled.

        Returns False if a tick threw, which leaves the rest for the next drain.
        """
        machine = self._machine
        while True:
            if machine.ticks:
                self._enter(Stage.TICKS, has_work=True)
                if not machine.run_ticks():
                    self._uncaught()
                    return False
            if machine.microtasks:
                self._drain_microtasks()
            elif machine.has_rejections:
                self._report_rejections()
            else:
                return True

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
            self.immediates.add(machine.call("emptyImmediate"), machine.next_step - 1)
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
        self.timers.clear(job, step)
        self.immediates.clear(job, step)
        self.io.clear(job, step)

    def _reference(self, job: int, is_referenced: bool, step: int) -> None:
        self.timers.reference(job, is_referenced, step)
        self.immediates.reference(job, is_referenced, step)
        self.io.reference(job, is_referenced, step)

    def _first_timer(self) -> None:
        self._machine.now = self._timing.first_timer(self._machine.now)
