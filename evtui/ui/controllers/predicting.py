"""Predict, then reveal: hides the future, asks for the output, and says why a guess was wrong."""

import asyncio
from typing import TYPE_CHECKING

from evtui.debugger.session import SHORT_RUN, indexed_past
from evtui.errors import Ended
from evtui.source.course import Achievement
from evtui.trace.past import Past
from evtui.ui.controllers.controller import Controller
from evtui.ui.controllers.learning import Learning
from evtui.ui.shell import Shell
from evtui.wording.lessons import takeaway

if TYPE_CHECKING:  # The first screen does not wait for these to load.
    from evtui.analysis.outcomes import Outcome
    from evtui.analysis.prediction import Guess, Judgement, Miss, Prediction
    from evtui.ui.screens.question import QuestionScreen

LOOK_EVERY_S = 0.05
_SPOILERS = ("exploring.", "program.choose_process", "sharing.")
"""Actions that go to the launch or to the whole run, and not to what the cursor sees."""
_HIDDEN = "The future is hidden. Step past what is known to be asked again; u reveals it all."


class Predicting(Controller):
    def __init__(self, shell: Shell, learning: Learning) -> None:
        super().__init__(shell)
        self._learning = learning
        self._prediction: Prediction | None = None
        self._question: QuestionScreen | None = None
        self._asks_for_all = False
        self._last_lesson: str | None = None
        """The one that was predicted last, unless the user gave up. Another then asks at once."""

    def start(self) -> None:
        self.shell.before_redraw.append(self._watch)

    def refuses(self, call: str) -> bool:
        is_refused = self._prediction is not None and call.startswith(_SPOILERS)
        if is_refused:
            self.show("That would give the answer away. u reveals the whole run.")
        return is_refused

    def toggle(self) -> None:
        if self._prediction:
            self._last_lesson = None
            self._reveal()
            self.show("The whole run is back.")
        else:
            self._begin_asking(asks_for_all=False)

    def whole_order(self) -> None:
        self._begin_asking(asks_for_all=True)

    def _begin_asking(self, asks_for_all: bool) -> None:
        def ask(opening: "tuple[Prediction, Past] | None") -> None:
            if opening:
                self._begin(opening)
            self._asks_for_all = asks_for_all
            self._ask()
            self.show()

        if self._prediction:
            ask(None)
        else:
            self.shell.errands.run("Hiding the future", self._opening, ask)

    def _opening(self) -> "tuple[Prediction, Past]":
        """From this step, or from the start if nothing is left."""
        from evtui.analysis.prediction import Prediction

        whole, step = self.session.whole, 0 if self.cursor.is_at_end else self.cursor.step
        return Prediction(whole, step), indexed_past(whole, step)

    def _begin(self, opening: "tuple[Prediction, Past] | None" = None) -> None:
        self._prediction, past = opening or self._opening()
        self._last_lesson = self.session.lesson
        self._hide(past)

    def _hide(self, past: Past | None = None) -> None:
        assert self._prediction
        self.session.hide_after(self._prediction.last_step, past)
        self._fit_board(self.cursor.last)

    def _reveal(self) -> None:
        self._prediction = None
        self.session.reveal()
        self._fit_board(self.cursor.step)

    def _fit_board(self, step: int) -> None:
        self.cursor.jump(step)
        self.view.is_playing = False
        self.shell.board.fit_queues()

    def _watch(self) -> None:
        prediction, cursor, lesson = self._prediction, self.cursor, self.session.lesson
        if self._last_lesson and lesson and lesson != self._last_lesson:
            self._begin()
            self._ask()
        elif prediction is None:
            return
        elif prediction.replay is not self.session.whole:  # An edit or an input has replaced it.
            self._close_question()
            self._begin()
        elif prediction.has_lost_its_place:
            self._close_question()
            self._reveal()
            self.view.notice = "The run has outgrown its trace, so the prediction ends here."
        elif cursor.is_seeking and (
            cursor.step == cursor.last or not cursor.breakpoints.conditions
        ):
            self._ask()

    # The question.

    def _ask(self) -> None:
        from evtui.ui.screens.question import QuestionScreen

        assert self._prediction
        self.cursor.stop()
        self.view.is_playing = False
        if self._question:
            return
        question = QuestionScreen(self.session, self._prediction, self._asks_for_all, self._check)

        def leave(_: None) -> None:
            self._asks_for_all = question.asks_for_all
            if self._question is question:  # The user closed it.
                self._question = None
                self._hide()
                self.show(_HIDDEN)

        self._question = question
        self.shell.push_screen(question, leave)

    def _close_question(self) -> None:
        question, self._question = self._question, None
        if question:
            self._asks_for_all = question.asks_for_all
            self.shell.workers.cancel_node(question)
            while question in self.shell.screen_stack:
                self.shell.pop_screen()

    async def _check(self, guesses: "list[Guess]") -> None:
        from evtui.analysis.prediction import Result
        from evtui.wording.prediction import cut_short_sentence, right_sentence

        prediction, question = self._prediction, self._question
        assert prediction and question
        judgement = await self._judge(prediction, question, guesses)
        if judgement.order and not await self._switch(prediction, judgement.order):
            question.say("That is a possible order, but it could not be recorded again.")
            return
        prediction.accept(judgement)
        praise = right_sentence(judgement.right, judgement.order)
        match judgement.result:
            case Result.RIGHT:
                await self.session.prepare_to_hide(prediction.last_step)
                question.say(praise, "bold $success")
            case Result.RIGHT_TO_THE_END:
                self._finish(prediction, praise if judgement.order else "")
                if not (prediction.wrong or prediction.first_position):
                    self._learning.note(Achievement.PREDICTED)
            case Result.CUT_SHORT:
                self._finish(prediction, cut_short_sentence(prediction.replay.trace))
            case Result.WRONG:
                miss = prediction.miss(guesses[judgement.right])
                await self.session.prepare_to_hide(prediction.last_step)
                self._explain(prediction, miss, judgement)

    async def _judge(
        self, prediction: "Prediction", question: "QuestionScreen", guesses: "list[Guess]"
    ) -> "Judgement":
        from evtui.analysis.prediction import Result

        session, whole = self.session, prediction.replay
        assert session.hidden
        while (judgement := prediction.judge(guesses)).result is Result.NOT_RECORDED_YET:
            question.say("Waiting for the program to print or to end… Esc stops.")
            session.hidden.jump(len(whole))  # An endless program is recorded only so far ahead.
            session.note_move()
            await asyncio.sleep(LOOK_EVERY_S)
        is_settled = judgement.result is not Result.WRONG or prediction.exploration
        if is_settled or not session.launch.can_rerun:
            return judgement
        question.say("Looking for an order in which that is right… Esc stops.")
        while not whole.trace.ending and len(whole) < SHORT_RUN and session.wants_more:
            await asyncio.sleep(LOOK_EVERY_S)
        if whole.trace.ending and len(whole) < SHORT_RUN:
            await self._search(prediction)
        return prediction.judge(guesses)

    async def _search(self, prediction: "Prediction") -> None:
        """The session is not told of it, since the screen would then mark each race."""
        from evtui.analysis.exploration import Exploration

        exploration = Exploration(self.session.launch, known=prediction.replay)
        try:
            await asyncio.to_thread(exploration.run)
        except asyncio.CancelledError:
            exploration.stop()
            raise
        prediction.take_search(exploration)

    async def _switch(self, prediction: "Prediction", order: "Outcome") -> bool:
        try:
            await self.session.replace_run(order.launch, len(order.replay))
        except Ended:
            return False
        prediction.switch_to(self.session.whole)
        self._hide()
        await self.shell.show_new_run()
        return True

    # The answer.

    def _explain(self, prediction: "Prediction", miss: "Miss", judgement: "Judgement") -> None:
        from evtui.ui.screens.question import VerdictScreen
        from evtui.wording.prediction import miss_sentences, miss_title, other_orders_sentence

        said = [*miss_sentences(miss), other_orders_sentence(prediction, self.session.launch)]
        title, is_over = miss_title(miss), miss.printed is None
        if self._question and self._question.asks_for_all and judgement.right:
            title = f"{judgement.right:,} right. {title}"
        if is_over:
            self._finish(prediction, "")
        else:
            self._close_question()
            self._hide()
            self.cursor.jump(miss.step)
            self.show()

        def take(goes_on: bool | None) -> None:
            if goes_on and self._prediction:
                self._ask()

        choices = [*([] if is_over else [("Go on predicting", True)]), ("Look at this step", False)]
        verdict = VerdictScreen(title, choices, " ".join(filter(None, said)))
        # Later, so that the answer comes back to the app and not to the question that has closed.
        self.shell.call_later(self.shell.push_screen, verdict, take)

    def _finish(self, prediction: "Prediction", remark: str) -> None:
        from evtui.wording.prediction import score_sentence

        self._close_question()
        self._reveal()
        self.cursor.jump_to_end()
        lesson = self.session.unchanged_lesson
        remark = remark or (takeaway(lesson) if lesson else "")
        score = score_sentence(prediction) if prediction.right + prediction.wrong else ""
        self.show(f"{score} {remark}".strip())
