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
    if flow and flow.kind is FlowKind.CALL and flow.function == job.function:
        number = f" #{flow.number}"
        return (*cut(label, width - len(number)), (number, f"flow {roles}"))
    room = width - 1 - min(width_of(label), max(LEAST_LABEL, width // 2))
    if flow is None or room < LEAST_FLOW or (flow.function and flow.function == job.function):
        return cut(label, width)
    tail = ((" ", roles), *flow_label(flow, room, roles))
    return (*cut(label, width - width_of(tail)), *tail)
