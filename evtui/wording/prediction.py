"""What to say of a guess."""

from itertools import islice

from evtui.analysis.outcomes import Outcome
from evtui.analysis.prediction import Miss, Prediction
from evtui.launch import Launch
from evtui.trace.store import Trace
from evtui.wording.endings import ending_message, ending_sentence
from evtui.wording.orders import deciding_choice, gap_text
from evtui.wording.phrases import sentence, shortened
from evtui.wording.why import cause_texts, ordering_sentences, subject_title

MOST_CAUSES = 2


def right_sentence(count: int, order: Outcome | None) -> str:
    said = "Right" if count == 1 else f"All {count:,} are right"
    return f"{said}, in another order: {deciding_choice(order)}." if order else f"{said}."


def miss_title(miss: Miss) -> str:
    return "You said that nothing more prints" if miss.guess is None else f"You said {_said(miss)}"


def _said(miss: Miss) -> str:
    return f"“{shortened(miss.guess or '')}”"


def miss_sentences(miss: Miss) -> list[str]:
    """Of this run only."""
    history = miss.history
    if miss.printed is None:
        return ["This run prints nothing more.", ending_sentence(history.replay.at(miss.step))]
    if miss.ordering:
        opening, reasons = ordering_sentences(history, miss.ordering)
        return [f"In this run, {opening}", reasons]
    never = f", and no {_said(miss)} from here on" if miss.guess and miss.is_never_printed else ""
    causes = islice(cause_texts(history, miss.printed), 1, 1 + MOST_CAUSES)
    return [
        f"This run prints {subject_title(history, miss.printed)} next{never}.",
        *(sentence(text) for _, text in causes),
    ]


def other_orders_sentence(prediction: Prediction, launch: Launch) -> str:
    """A guess is ruled out only by a complete search."""
    exploration = prediction.exploration
    if exploration and not exploration.gap:
        timing = f"with timing varied by up to {launch.jitter} ms"
        return f"No other order prints your answer here, {timing}."
    if exploration:
        reason = f"the search is not complete, since {gap_text(exploration)}"
    elif launch.can_rerun:
        reason = "this one is too long to search for other orders"
    else:
        reason = f"{'a live run' if launch.live else 'a recording'} shows only one order"
    return f"Another run might differ: {reason}."


def cut_short_sentence(trace: Trace) -> str:
    assert trace.ending
    return f"That cannot be judged. The recording stops first: {ending_message(trace.ending)}."


def score_sentence(prediction: Prediction) -> str:
    asked = prediction.right + prediction.wrong
    return f"{prediction.right:,} of {asked:,} right."
