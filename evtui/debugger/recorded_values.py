"""The shallow values that a live run has noted."""

from bisect import bisect_left

from evtui.model.value_queries import Value
from evtui.trace.kinds import NONE
from evtui.trace.replay import Moment
from evtui.trace.values import noted_values

FURTHEST_CALLER = 20_000
"""How many steps back a caller's own statement is looked for."""


def recorded_values(moment: Moment, frame: int, is_stored: bool = False) -> list[Value]:
    """A caller's are those from before its statement began."""
    trace = moment.trace
    if not trace.runtime:
        return [_heading("Values need the model, and a recording runs no code")]
    if is_stored and not trace.values:
        return [_heading("None saved: record with --values")]
    frames, wanted = trace.steps["frame"], trace.steps["frame"][moment.step]
    for _ in range(frame):
        wanted = NONE if wanted == NONE else trace.frames["parent"][wanted]
    if wanted == NONE:
        return [_heading("A live run has values only at statements")]
    earlier = range(moment.step, max(-1, moment.step - FURTHEST_CALLER), -1)
    step = next((each for each in earlier if frames[each] == wanted), NONE)
    row = bisect_left(trace.values["step"], step)
    if step in trace.values["step"][row : row + 1]:
        noted = noted_values(trace.string(trace.values["string"][row]))
        rows = [Value(name, 0, name, text, "plain") for name, text in noted]
        return [_heading("Before this call" if frame else "Used here"), *rows]
    return [_heading("None noted: no variables, or this line runs too often")]


def _heading(text: str) -> Value:
    return Value("", 0, text, "", "scope")
