"""A run that stops at a step has that step's state, and nothing from later."""

import pytest

from evtui.analysis import why
from evtui.analysis.flows import flows_of
from evtui.analysis.history import History
from evtui.analysis.output_lines import Line
from evtui.source.files import scenarios
from evtui.trace.console import newest_first, writes_by
from evtui.trace.kinds import Queue
from evtui.trace.past import Past
from evtui.wording.steps import narrate
from evtui.wording.why import cause_texts
from tests.conftest import thorough
from tests.support.model import record

QUICK = ["combinators", "sockets", "clicks"]


def state(moment):
    queues = [{entry.job.id for entry in moment.waiting(queue)} for queue in Queue]
    pending = [each.id for each in moment.replay.promises().pending_at(moment.step)]
    console = list(newest_first(moment.trace, moment.step))
    return queues, pending, console, list(moment.page().outline())


@pytest.mark.parametrize("name", [*QUICK, *thorough(*sorted(scenarios().keys() - QUICK))])
def test_each_step_can_be_shown_and_explained_without_its_future(name):
    whole = record(scenarios()[name], None)
    for step in range(len(whole) - 1):
        past = Past(whole, step)
        assert (len(past), past.trace.ending) == (step + 1, None)
        assert len(past.trace.writes) == writes_by(whole.trace, step)
        assert state(past.at(step)) == state(whole.at(step))
        assert narrate(past.at(step))
        flows_of(past).of_step(step)
        history = History(past)
        for queue in Queue.TIMERS, Queue.MICROTASKS, Queue.IMMEDIATES:
            for entry in past.at(step).waiting(queue):
                subject = why.of_entry(history, entry.job, step)
                assert subject.run is None and list(cause_texts(history, subject))


@pytest.mark.parametrize(
    ("text", "guess", "is_right"),
    [
        ("took 1001", "took 1000", True),
        ("took 1001", "took 2000", False),
        ("took 3", "took 0", True),
        ("took 1735732800001", "took 5", True),
    ],
)
def test_a_guess_at_a_duration_must_be_near(text, guess, is_right):
    assert Line(text, "took #", 0, False).matches(guess) is is_right
