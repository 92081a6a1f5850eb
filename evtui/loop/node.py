"""Node 24's event loop: libuv's phases, and what Node does between callbacks."""

from typing import NoReturn

from evtui.loop.node_immediates import Immediates
from evtui.loop.node_timers import Timers
from evtui.loop.timing import Timing
from evtui.source.rewrite import Goal
from evtui.trace.events import Ended, Ending, Reason, Stage, StepKind
from evtui.vm.machine import Machine
from evtui.vm.protocol import Request

EXIT_UNCAUGHT = 1
EXIT_HANDLER_FAILED = 7


class NodeLoop:
    def __init__(self, machine: Machine, timing: Timing) -> None:
        self._machine = machine
        self._timing = timing
        self._timers = Timers(machine, timing)
        self._immediates = Immediates(machine)
        self._iteration = 0
        machine.handlers[Request.CLEAR] = self._clear
        machine.handlers[Request.REF] = lambda job, _t, _d, step: self._reference(job, True, step)
        machine.handlers[Request.UNREF] = lambda job, _t, _d, step: self._reference(
            job, False, step
        )
        machine.services["firstTimer"] = self._first_timer

    def run(self) -> Ending:
        self._main_script()
        while True:
            if self._is_alive():
                self._run_timers()
            while self._is_alive():
                self._begin_iteration()
                self._enter(Stage.PENDING)
                self._enter(Stage.IDLE_PREPARE)
                self._poll()
                self._check()
                self._enter(Stage.CLOSE)
                self._run_timers()
            self._before_exit()
            if not self._is_alive():
                return self._exit()

    def _is_alive(self) -> bool:
        return self._timers.referenced > 0 or self._immediates.referenced > 0

    def _enter(self, stage: Stage, has_work: bool = False) -> None:
        self._machine.enter(stage, has_work, self._iteration)

    def _main_script(self) -> None:
        run_script = self._machine.load(Goal.COMMONJS)
        self._enter(Stage.MAIN, has_work=True)
        if not run_script():
            self._uncaught()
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

    def _poll(self) -> None:
        self._enter(Stage.POLL)
        if self._immediates.referenced or not self._timers.referenced:
            return
        machine = self._machine
        timeout = int(self._timers.armed_for) - self._timing.millisecond(machine.now)
        if timeout > 0:
            machine.step(StepKind.WAIT, timeout)
            machine.now = self._timing.wake_up(machine.now, timeout)

    def _check(self) -> None:
        self._enter(Stage.CHECK, bool(self._immediates.waiting))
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
                self._enter(Stage.MICROTASKS, has_work=True)
                while not machine.run_microtasks():
                    self._uncaught()
            elif machine.has_rejections:
                self._report_rejections()
            else:
                return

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

    def _reference(self, job: int, is_referenced: bool, step: int) -> None:
        self._timers.reference(job, is_referenced, step)
        self._immediates.reference(job, is_referenced, step)

    def _first_timer(self) -> None:
        self._machine.now = self._timing.first_timer(self._machine.now)
