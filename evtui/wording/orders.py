"""What a search for other orders has found, and what it has not covered."""

from evtui import platforms
from evtui.analysis.differences import Deviation, deviations_of, marked_lines
from evtui.analysis.exploration import Exploration
from evtui.analysis.outcomes import File, Outcome, Piece
from evtui.analysis.races import Certainty, Verdict
from evtui.hosts import Host
from evtui.model.racing.choices import MOST_UNKNOWNS, Event, Gap
from evtui.model.schedules import WORK_FACTOR, SkewKind
from evtui.model.timing import Timing
from evtui.runtime.protocol import Unvaried
from evtui.text import counted
from evtui.trace.kinds import Stream
from evtui.wording.endings import ending_message
from evtui.wording.jobs import title_of
from evtui.wording.phrases import needs_the_model

MOST_DEVIATIONS_TOLD = 3

_EVENTS = {
    Event.TIMER_DUE: "{} was already due when the timers phase looked",
    Event.TIMER_NOT_DUE: "{} was not yet due when the timers phase looked",
    Event.TIMER_FIRST: "{} fell due ahead of what else was waiting",
    Event.WORK_DONE: "the pool finished the work for {} ahead of what else was waiting",
    Event.WORK_NOT_DONE: "the pool had not finished the work for {} when poll looked",
    Event.WORK_BEFORE_SOCKETS: "the pool finished the work for {} before a socket was ready",
    Event.WORK_AFTER_SOCKETS: "the pool finished the work for {} after a socket was ready",
    Event.ARRIVED: "{} was ready sooner",
    Event.NOT_ARRIVED: "{} was not ready until a turn later",
    Event.AHEAD: "{} came in ahead of a task that had just been queued",
    Event.BEHIND: "{} came in behind a task that had just been queued",
    Event.PARSER_PAUSED: "the parser paused after a script",
    Event.PARSER_WENT_ON: "the parser went on after a script",
    Event.WAIT_DIFFERED: "the wait for {} was longer or shorter than usual",
    Event.IDLE_BEFORE_FIRST_FRAME: "{} got idle time before the page's first frame",
    Event.IDLE_FITTED_IN: "{} got idle time just before other work was due",
    Event.PRESS_HELD: "the press lasted longer than a quick tap",
    Event.PRESS_OUTLASTED: "the press lasted longer than the wait for {}",
}
_AT_LOOP_START = {
    Event.TIMER_DUE: "{passed} ms passed before the loop started, so {} was due",
    Event.TIMER_NOT_DUE: "the loop started before {} was due",
}
_SKEWS: dict[int, str] = {
    SkewKind.OTHER_DATE: "the program ran at another time",
    SkewKind.TODAY: "the program ran today, and not on the model's date",
    SkewKind.LATE: "{jitter} ms more passed before a reading of the clock",
    SkewKind.EARLY: "a timer fired just under a millisecond early, by the program's clock",
    SkewKind.SLOW_MACHINE: f"the machine was {WORK_FACTOR} times slower",
    SkewKind.FAST_MACHINE: f"the machine was {WORK_FACTOR} times faster",
    SkewKind.LIGHT_WORK_TAKES_TIME: "work that the usual clock ignores took its measured time",
}
_UNVARIED = {
    Unvaried.RANDOM_NUMBERS: "random numbers",
    Unvaried.FILE_TIMES: "the times of files",
    Unvaried.PROCESS_ID: "its process id",
    Unvaried.TEMPORARY_NAME: "a name from `mkdtemp`",
    Unvaried.FREE_PORT: "the number of a port that the system chose",
    Unvaried.GARBAGE_COLLECTION: "the timing of garbage collection",
    Unvaried.WINDOW_STATE: "the window's focus or visibility",
    Unvaried.AUTOFOCUS: "the focus on a page with `autofocus`",
    Unvaried.DEVICE: "the settings or the connection of the user's device",
    Unvaried.LAP_COUNT: "the number of laps of a loop that waits for the clock",
    Unvaried.TIMER_NUMBER: "the number that Node gives a timer",
    Unvaried.NODE_RELEASE: "Node's exact release",
}
_GAPS = {
    Gap.TOO_MANY_UNKNOWNS: (
        f"about {MOST_UNKNOWNS} or more timers and jobs wait at once, too many to search"
    ),
    Gap.SYNCHRONOUS_FILE_CALL: "a synchronous file call overlaps work on the pool, and one writes",
    Gap.UNVARIED_VALUES: "the program uses {unvaried}, which the search does not vary",
    Gap.RUN_DOES_NOT_FINISH: "the run does not finish",
    Gap.A_RUN_DID_NOT_FINISH: "a run did not finish: {failure}",
    Gap.A_RUN_FAILED: "a run failed: {failure}",
    Gap.CANNOT_RERUN: "it {needs_the_model}",
    Gap.TIED_INPUT: "an input that is tied to a step has no place in other orders",
    Gap.POINTER_NEEDS_LAYOUT: "the page changes under the pointer, and evtui has no layout",
    Gap.STOPPED: "it was stopped",
    Gap.QUICK_LIMIT: "it stopped after {seconds} s, and `evtui explore` goes on for longer",
    Gap.LIMIT: "it {limit}",
}


def _is_unusual(outcome: Outcome) -> bool:
    schedule = outcome.launch.schedule
    return bool(schedule and (schedule.deviations or schedule.skew.kind))


def deciding_choice(outcome: Outcome) -> str:
    host, schedule = outcome.launch.host, outcome.launch.schedule
    if not (schedule and _is_unusual(outcome)):
        return "timing close to the usual" if schedule else "the usual timing"
    told = list(dict.fromkeys(_deviation_text(host, each) for each in deviations_of(outcome)))
    if skew := _SKEWS.get(schedule.skew.kind):
        told.insert(0, skew.format(jitter=schedule.jitter))
    if len(told) > MOST_DEVIATIONS_TOLD:
        told[MOST_DEVIATIONS_TOLD:] = ["…"]
    return "; ".join(told)


def _deviation_text(host: Host, deviation: Deviation) -> str:
    event, job, is_at_loop_start, passed = deviation
    if job is None:
        return _EVENTS[event].format("the frame" if host.has_page else "a timer")
    pattern = _AT_LOOP_START.get(event) if is_at_loop_start else None
    return (pattern or _EVENTS[event]).format(title_of(job), passed=passed)


def condition(outcome: Outcome) -> str:
    return f"{'if' if _is_unusual(outcome) else 'with'} {deciding_choice(outcome)}"


def gap_text(exploration: Exploration) -> str:
    launch, failure = exploration.launch, exploration.failure
    assert exploration.gap
    return _GAPS[exploration.gap].format(
        failure=ending_message(failure) if failure else "",
        needs_the_model=needs_the_model(launch),
        unvaried=" and ".join(_UNVARIED[kind] for kind in sorted(exploration.unvaried)),
        seconds=launch.limits.search,
        limit=launch.limits.reached("search"),
    )


def incomplete_search_sentence(exploration: Exploration) -> str:
    return f"The search for races is not complete: {gap_text(exploration)}."


def _bounds(exploration: Exploration) -> str:
    work = f", and heavy work by a factor of {WORK_FACTOR}" if exploration.has_heavy_work else ""
    clock = ", on each of the clocks that were tried" if exploration.reads_the_clock else ""
    press = (
        f", with presses of up to {Timing.LONGEST_PRESS:.0f} ms"
        if exploration.launch.clicks
        else ""
    )
    return f"while timing varies by up to {exploration.launch.jitter} ms{work}{press}{clock}"


def search_summary(exploration: Exploration) -> str:
    outcomes = exploration.outcomes
    orders = counted(len(outcomes), "order")
    if exploration.gap:
        incomplete = f"The search is not complete: {gap_text(exploration)}."
        return f"At least {orders}. {incomplete}" if outcomes else incomplete
    count = orders + "," if len(outcomes) > 1 else "1 order: it is guaranteed,"
    rest = (
        " and the final page" if exploration.launch.host.has_page else ", files and the exit code"
    )
    times = ", but not printed times" if exploration.times else ""
    return f"{count} {_bounds(exploration)}. That covers both output streams{rest}{times}."


def line_text(line: Piece) -> str:
    """A line of an outcome, after its place if that is not standard output."""
    if isinstance(line.place, File):
        name = platforms.relative_name(line.place.path)
        return f"[{name} is removed]" if line.text is None else f"[{name}] {line.text}".rstrip()
    if line.place is Stream.STDOUT:
        return line.text or ""
    return f"[{'stderr' if line.place is Stream.STDERR else 'page'}] {line.text}"


def shown_lines(exploration: Exploration, outcome: Outcome) -> list[tuple[str, bool]]:
    """All its output, and of its files and page what differs between outcomes. Each is marked."""
    usual, *others = exploration.outcomes
    if outcome is usual and others:
        lines = marked_lines(others[0], usual, exploration.times)
    else:
        lines = marked_lines(usual, outcome, exploration.times)
    return [
        (line_text(line), is_marked and outcome is not usual)
        for line, is_marked in lines
        if is_marked or isinstance(line.place, Stream)
    ]


def verdict_sentence(exploration: Exploration, verdict: Verdict | None) -> str:
    match verdict:
        case Verdict(Certainty.SAME_CALLBACK):
            return "No other callback can come between the two."
        case Verdict(Certainty.GUARANTEED):
            return f"This order is guaranteed, {_bounds(exploration)}."
        case Verdict(Certainty.ONLY_THIS_RUN, Outcome() as other):
            replay = f"--schedule {other.launch.schedule_id}"
            return f"This order is only this run's: it changes {condition(other)} ({replay})."
        case Verdict(Certainty.NOT_PRINTED):
            return "The search for other orders compares only what is printed."
        case Verdict(Certainty.SEARCH_INCOMPLETE):
            gap = gap_text(exploration)
            return f"Not known to be guaranteed, since the search is not complete: {gap}."
    return ""
