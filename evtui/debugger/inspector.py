"""Values at any step. A second worker runs the program again, so looking changes nothing."""

from collections.abc import Callable
from threading import Thread

from evtui.errors import Reason
from evtui.launch import Launch
from evtui.model.recorder import ModelRecorder
from evtui.model.value_queries import Hits, Value, ValueQuery, Values
from evtui.trace.kinds import NONE
from evtui.trace.schema import Chunk
from evtui.trace.store import Trace

STEPS_BEHIND, STEPS_AHEAD = 25, 100


class Inspector:
    def __init__(self, launch: Launch, trace: Trace, on_answer: Callable[[], object]) -> None:
        """`on_answer` is called from another thread."""
        self._launch, self._trace = launch._replace(is_inspected=True), trace
        self._on_answer = on_answer
        self._spare: ModelRecorder | None = None
        self._workers: dict[str, ModelRecorder] = {}
        self._question, self._wanted = ValueQuery(), NONE
        self._answers: dict[int, list[Value]] = {}
        self._with_effects: tuple[ValueQuery, dict[int, list[Value]]] = ValueQuery(), {}
        self._is_closed = False

    def warm_up(self) -> None:
        """Starting a worker takes longer than most answers, so one is kept waiting."""
        if self._spare is None and not self._is_closed:
            self._spare = ModelRecorder(self._launch)

    def close(self) -> None:
        self._is_closed = True
        for worker in filter(None, (self._spare, *self._workers.values())):
            worker.close()

    def values(
        self, step: int, frame: int, opened: tuple[str, ...], watches: tuple[str, ...]
    ) -> list[Value] | None:
        """None until the answer has come."""
        step = self._wanted = self._last_with_code(step)
        if step == NONE:
            return []
        question = self._question._replace(frame=frame, opened=opened, watches=watches)
        if question != self._question or not question.first <= step <= question.last:
            first, last = max(0, step - STEPS_BEHIND), step + STEPS_AHEAD
            self._question = question._replace(first=first, last=last)
            self._answers = self._ask_values("values", self._question)
        rows = self._answers.get(step)
        if rows is None or all(row.kind != "deferred" for row in rows):
            return rows
        question = self._question._replace(first=step, last=step, allows_effects=True)
        if question != self._with_effects[0]:
            self._with_effects = question, self._ask_values("effects", question)
        return self._with_effects[1].get(step, rows)

    def test(self, conditions: tuple[tuple[int, str], ...], take: Callable[[Hits], None]) -> None:
        def hear(message: object) -> None:
            take(message if isinstance(message, Hits) else Hits(2**31, {}))
            self._on_answer()

        self._ask("conditions", ValueQuery(conditions=conditions), hear)

    def _last_with_code(self, step: int) -> int:
        """Between callbacks, the values are those that the last one left."""
        jobs = self._trace.steps["job"]
        return next((earlier for earlier in range(step, -1, -1) if jobs[earlier] != NONE), NONE)

    def _ask_values(self, purpose: str, question: ValueQuery) -> dict[int, list[Value]]:
        answers: dict[int, list[Value]] = {}
        sites = self._trace.steps["site"]

        def hear(message: object) -> None:
            if isinstance(message, Values):
                step, site, rows = message
                is_same = step >= len(sites) or sites[step] == site
                answers[step] = rows if is_same else _trouble("a second run went another way")
                if step == self._wanted:
                    self._on_answer()
            elif isinstance(message, Chunk) and (ending := message.ending):
                why = "a second run ended" if ending.reason is Reason.FINISHED else ending.message
                missing = set(range(question.first, question.last + 1)) - set(answers)
                answers.update(dict.fromkeys(missing, _trouble(why or "a second run ended")))
                self._on_answer()

        self._ask(purpose, question, hear)
        return answers

    def _ask(self, purpose: str, question: ValueQuery, hear: Callable[[object], None]) -> None:
        if outdated := self._workers.get(purpose):
            outdated.kill()
        worker = self._workers[purpose] = self._spare or ModelRecorder(self._launch)
        self._spare = None
        worker.tell(question._replace(measurements=self._trace.measured()))

        def listen() -> None:
            message = None
            while not isinstance(message, Chunk):
                message = worker.hear()
                if self._workers[purpose] is worker and not self._is_closed:
                    hear(message)
            worker.close()

        Thread(target=listen, daemon=True).start()


def _trouble(why: str) -> list[Value]:
    return [Value("", 0, f"No values here: {why}", "", "scope")]
