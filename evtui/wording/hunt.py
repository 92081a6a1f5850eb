"""What a hunt on real Node has found, and what it has not covered."""

from collections import Counter

from evtui.analysis.hunt import Delay, End, Hunt, Race
from evtui.live.holds.log import Kind, Operation
from evtui.live.holds.places import Place
from evtui.live.holds.trials import Trial
from evtui.live.plans import MOST_OPERATIONS
from evtui.text import counted, duration
from evtui.wording.omissions import omission_text
from evtui.wording.stopping import killed_sentence

EFFECTS = "This runs it again and again on your own Node. Its effects are real, and repeat."
_EVENTS = {
    "socket data": "data on the socket",
    "socket end": "the end of the socket",
    "pipe data": "data on the pipe",
    "pipe end": "the end of the pipe",
    "connection": "a connection to the server",
    "exit": "the exit of the child process",
    "message": "a message of the worker",
}
_ENDS = {
    End.NOTHING_TO_HOLD: "your code began no I/O that can be delayed",
    End.NO_MORE_PLANS: "it found no other delays to try",
    End.LIMIT: "it {limit}",
    End.STOPPED: "it was stopped",
    End.PLAIN_RUN_DID_NOT_END: "the first run, without delays, was {limit}",
    End.USERS_CODE_DID_NOT_RUN: (
        "a run loaded none of your files. If a cache stood in for it, turn that off, as"
        " `turbo run test --force` does"
    ),
    End.FOUND: "it stopped at the first race",
}


def progress_text(hunt: Hunt) -> str:
    if not hunt.runs:
        return f"the first run, without delays, {hunt.seconds:.0f} s"
    tried = f"{counted(hunt.runs, 'run')}, {counted(len(hunt.orders), 'order')}"
    return f"{tried}; one differed, and is being checked" if hunt.is_confirming else tried


def ending_text(trial: Trial) -> str:
    if trial.exit_code is None:
        return f"still running after {duration(trial.seconds * 1000)}"
    return f"exit code {trial.exit_code}"


def race_clause(hunt: Hunt, race: Race) -> str:
    assert hunt.plain
    code, usual = race.trial.exit_code, hunt.plain.exit_code
    if code == usual:
        result = "prints something else"
    elif code and usual:
        result = "fails in another way"
    else:
        result = "hangs" if code is None else "fails" if code else "passes"
    clauses = Counter(_delay_clause(hunt, each) for each in race.delays)
    told = (
        text if times == 1 else f"{text}, {times} times over" for text, times in clauses.items()
    )
    return f"{result} when {', and '.join(told)}"


def _delay_clause(hunt: Hunt, delay: Delay) -> str:
    assert hunt.places
    hold, operation, overtaker = delay
    ours = hunt.places.of(operation.frames)
    verb = "starts" if hold.is_at_start else "comes" if operation.kind is Kind.EVENT else "finishes"
    theirs = hunt.places.of(overtaker.frames) if overtaker else []
    needs_caller = theirs[:1] == ours[:1] and theirs[1:2] != ours[1:2]
    our_test, their_test = (next((p.test for p in each if p.test), "") for each in (ours, theirs))
    subject = _named(operation, ours, needs_caller)
    if our_test and our_test != their_test:
        subject += f", in the test ‘{our_test}’,"
    if overtaker is None:
        return f"{subject} {verb} late"
    other = _named(overtaker, theirs, needs_caller)
    if other == _named(operation, ours, needs_caller):
        other = "another one like it"
    return f"{subject} {verb} after {other}" + (
        f", in the test ‘{their_test}’" if their_test else ""
    )


def _named(operation: Operation, places: list[Place], needs_caller: bool) -> str:
    """A timer is often in a helper such as `sleep`, whose line says little."""
    where = f"at {places[0].file}:{places[0].line}"
    if places[1:] and (needs_caller or operation.kind is Kind.TIMER):
        where += f" (from {places[1].file}:{places[1].line})"
    called = places[0].call or operation.call
    call = f"the `{called}` {where}" if called else f"the call {where}"
    if operation.kind is Kind.EVENT:
        link = "from" if operation.is_within else "that follows from"
        return f"{_EVENTS[operation.name]} {link} {call}"
    if operation.kind is Kind.TIMER:
        own = f"the {duration(operation.milliseconds)} timer"
    else:
        own = "the immediate" if operation.kind is Kind.IMMEDIATE else f"the `{operation.name}`"
    if not operation.is_within:
        return f"{own} that follows from {call}"
    if not operation.can_be_held:
        return f"{own} {where}"
    return call if operation.name in (called, "crypto", "zlib") else f"{own} of {call}"


def end_text(hunt: Hunt) -> str:
    limits = hunt.launch.limits
    is_first_run = hunt.end is End.PLAIN_RUN_DID_NOT_END and limits.run >= limits.search
    return _ENDS[hunt.end].format(limit=limits.reached("run" if is_first_run else "search"))


def hunt_summary(hunt: Hunt) -> str:
    return " ".join([_result(hunt), *([killed_sentence(hunt.killed)] if hunt.killed else [])])


def _result(hunt: Hunt) -> str:
    tried = f"{counted(hunt.runs, 'run')} and {counted(len(hunt.orders), 'order')}"
    bound = f"with delays of up to {hunt.bound_ms} ms"
    if hunt.race:
        repeats = hunt.race.repeats
        said = [f"Found a race in {tried}, {bound}. It came back in {repeats} of {repeats} runs."]
    elif hunt.plain is None:
        return f"No delay was tried: {end_text(hunt)}."
    else:
        said = [f"No race was pinned down in {tried}, {bound}: {end_text(hunt)}."]
        said.append("That does not show that there is none.")
    assert hunt.plain
    if hunt.unsteady:
        said.append("Even without delays, it does not always end in the same way.")
    elif hunt.plain.exit_code and not hunt.race:
        said.append(f"It fails as it is, with exit code {hunt.plain.exit_code}.")
    if not hunt.race:
        said += _caveats(hunt, hunt.plain)
    return " ".join(said)


def _caveats(hunt: Hunt, plain: Trial) -> list[str]:
    caveats = {
        f"{counted(hunt.unconfirmed, 'run')} ended differently, but not each time that the same"
        " delays were repeated.": hunt.unconfirmed,
        f"Not counted: {counted(hunt.timeouts, 'run')} in which the delays made a timeout run"
        " out.": hunt.timeouts,
        "Only exit codes were compared, not output.": not hunt.compares_output,
        f"Only the first {MOST_OPERATIONS:,} operations of a process were covered.": (
            plain.log.has_overflowed
        ),
    }
    uncovered = (f"Not covered: {omission_text(each)}." for each in dict.fromkeys(plain.unfollowed))
    return [*(text for text, holds in caveats.items() if holds), *uncovered]
