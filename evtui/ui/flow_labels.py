"""A flow's name in little room."""

from rich.cells import cell_len

from evtui.analysis.flows import Flow, FlowKind
from evtui.text import one_row
from evtui.trace.jobs import Job
from evtui.ui.rows import Row, cut, width_of
from evtui.wording.flows import flow_title

LEAST_LABEL = 10
LEAST_FLOW = 7


def flow_label(flow: Flow, width: int, roles: str = "") -> Row:
    """The number is the last thing to go, since it tells two requests apart."""
    title, roles = one_row(flow_title(flow)), f"flow {roles}"
    name = one_row(flow.name)
    if cell_len(title) > width and flow.kind is FlowKind.REQUEST:
        name = name.partition(" ")[2]
    number = title.removeprefix(one_row(flow.name))
    return (*cut([(name, roles)], width - len(number)), (number, roles))


def with_flow(job: Job, flow: Flow | None, roles: str, width: int) -> Row:
    """A job's label, and then its flow if there is room for both."""
    label = [(one_row(job.label), roles)]
    if flow is None:
        return cut(label, width)
    if flow.function == job.function if flow.function else f"{flow.name} " in job.label:
        number = flow_title(flow).removeprefix(flow.name)
        return (*cut(label, width - len(number)), (number, f"flow {roles}"))
    # In a puzzle the label says more than the call does, so it gives way only to the other kinds.
    kept = width if flow.kind is FlowKind.CALL else max(LEAST_LABEL, width // 2)
    room = width - 1 - min(width_of(label), kept)
    if room < LEAST_FLOW:
        return cut(label, width)
    tail = ((" ", roles), *flow_label(flow, room, roles))
    return (*cut(label, width - width_of(tail)), *tail)
