"""What a flow is called, and how a user names one."""

import re
from collections.abc import Callable
from itertools import islice

from evtui.analysis.flows import Flow, FlowKind, Flows
from evtui.analysis.following import Selection

MOST_NAMED = 4


def flow_title(flow: Flow) -> str:
    is_only = flow.kind is FlowKind.TEST and flow.number == 1
    return flow.name if is_only else f"{flow.name} #{flow.number}"


def titled(text: str) -> Callable[[Flow], bool]:
    """Any part of a title will do, but `#1` is not `#12`."""
    ending = r"(?!\d)" if re.search(r"#\d+$", text) else ""
    pattern = re.compile(re.escape(text) + ending, re.IGNORECASE)
    return lambda flow: bool(pattern.search(f"{flow.name} #{flow.number}"))


def selection_title(selection: Selection) -> str:
    first, others = selection.chosen[:1], len(selection.chosen) - 1
    return "".join(map(flow_title, first)) + (f" and {others:,} more" if others > 0 else "")


def belonging(flows: Flows, flow: Flow) -> str:
    titles = map(flow_title, islice(flows.with_callers(flow), MOST_NAMED))
    return f"it belongs to {', from '.join(titles)}"


def no_such_flow(flows: Flows, text: str) -> str:
    names = list(dict.fromkeys(flow.name for flow in flows.all))
    listed = ", ".join(names[:MOST_NAMED]) + (", …" if len(names) > MOST_NAMED else "")
    return f"no flow's name holds {text!r}; this run has {listed or 'none'}"
