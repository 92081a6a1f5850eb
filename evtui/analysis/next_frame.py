"""When the frame that something waits for really comes, by hindsight."""

from evtui.trace.kinds import Move, Queue, Stage, entry_code
from evtui.trace.queues import QueueEntry
from evtui.trace.replay import Moment
from evtui.trace.window import windows

_FRAME_BEGINS = [entry_code(Stage.RENDER, has_work=True)]


def time_until_frame(moment: Moment, entry: QueueEntry) -> float | None:
    """An input brings a frame forward, and loading or a busy thread holds it back.

    It is zero or less once the frame has begun, and None if the recording has no such frame.
    """
    replay, times = moment.replay, moment.trace.times
    render = replay.queue(Queue.RENDER)
    if entry.left >= len(replay):
        return None
    if any(each.job == entry.job for each in render.left_at(entry.left, Move.RUN)):
        return times[replay.phase_entered(entry.left)] - moment.time
    # It is cancelled, or a newer event takes its place. The frame comes if others still want it.
    kinds, later = moment.trace.steps["kind"], windows(entry.joined, len(replay), from_end=False)
    found = (window.nearest(kinds, _FRAME_BEGINS) for window in later)
    begins = next((step for step in found if step is not None), None)
    if begins is None or (begins > entry.left and not render.length_at(entry.left)):
        return None
    return times[begins] - moment.time
