"""The page at any step: its elements and text, who listens where, and what has been painted."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from evtui.trace.kinds import NONE, Field
from evtui.trace.store import Trace

DOCUMENT = 0
_FIELDS = len(Field)
UNSEEN_TAGS = {"head", "script", "style", "template", "noscript"}
TEXT_FIELDS = (Field.TAG, Field.TEXT, Field.LISTENERS)
"""Their value is a string, where that of any other is a number."""


def parse_element(text: str) -> tuple[str, dict[str, str]]:
    """The tag and the attributes in the string of a `Field.TAG`."""
    tag, *rest = text.split("\0")
    return tag, dict(zip(rest[::2], rest[1::2], strict=False))


class PageHistory:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._rows_read = 0
        self._rows: defaultdict[int, list[int]] = defaultdict(list)
        """For each field of each node, the rows that set it."""

    def catch_up(self) -> None:
        page, first, rows = self.trace.page, self._rows_read, self._rows
        self._rows_read = len(page)
        new = zip(page["node"][first:], page["field"][first:], strict=True)
        for row, (node, field) in enumerate(new, first):
            rows[node * _FIELDS + field].append(row)

    def last_row(self, node: int, field: Field, before: int) -> int:
        rows = self._rows.get(node * _FIELDS + field, ())
        count = bisect_left(rows, before)
        return rows[count - 1] if count else NONE


class Node(NamedTuple):
    """An element, or else a run of text."""

    id: int
    depth: int
    tag: str
    attributes: dict[str, str]
    """With `.value` and `.checked`, once a control's own state has been set."""
    text: str
    """Of an element, only if it holds nothing else."""
    listeners: list[str]
    is_painted: bool

    @property
    def name(self) -> str:
        """As a selector."""
        own_id, classes = self.attributes.get("id"), self.attributes.get("class", "").split()
        return ".".join([f"{self.tag}#{own_id}" if own_id else self.tag, *classes])


class Page:
    def __init__(self, history: PageHistory, step: int) -> None:
        self._history, self._trace = history, history.trace
        self._row_count = bisect_right(self._trace.page["step"], step)
        self._painted = self._row(DOCUMENT, Field.PAINTED)

    def listeners_on(self, node: int) -> list[str]:
        return [name for name in self._string(node, Field.LISTENERS).split("\0") if name]

    def nodes(self, hidden: Container[str] = UNSEEN_TAGS) -> Iterator[Node]:
        """What a user could see, in order, lazily."""
        pending, seen = [(self._link(DOCUMENT, Field.FIRST_CHILD), -1)], {NONE}
        while pending:
            node, depth = pending.pop()
            if node in seen:  # A file can hold any links.
                continue
            seen.add(node)
            pending.append((self._link(node, Field.NEXT_SIBLING), depth))
            tag, attributes = parse_element(self._string(node, Field.TAG))
            if tag in hidden:
                continue
            child, holder = self._link(node, Field.FIRST_CHILD), node
            is_leaf = child == NONE or (
                self._row(child, Field.TAG) == NONE == self._link(child, Field.NEXT_SIBLING)
            )
            if not is_leaf:
                pending.append((child, depth + 1))
            elif child != NONE:
                holder = child
            text = " ".join(self._string(holder, Field.TEXT).split())
            if tag or text:
                changed = max(self._row(node, Field.TAG), self._row(holder, Field.TEXT))
                is_painted = changed < self._painted
                yield Node(node, depth, tag, attributes, text, self.listeners_on(node), is_painted)

    def outline(self) -> Iterator[str]:
        """All of it but the scripts, with a line for each element and each run of text."""
        for node in self.nodes(hidden={"script"}):
            attributes = "".join(f' {name}="{value}"' for name, value in node.attributes.items())
            tag = f"<{node.tag}{attributes}>" if node.tag else ""
            yield f"{' ' * (node.depth + 1)}{tag}{node.text}\n"

    def _row(self, node: int, field: Field) -> int:
        return self._history.last_row(node, field, self._row_count)

    def _link(self, node: int, field: Field) -> int:
        row = self._row(node, field)
        return NONE if row == NONE else self._trace.page["value"][row]

    def _string(self, node: int, field: Field) -> str:
        index = self._link(node, field)
        return "" if index == NONE else self._trace.string(index)

    @property
    def is_painted(self) -> bool:
        """A new listener changes nothing that is drawn."""
        fields = self._trace.page["field"]
        since = range(self._row_count - 1, self._painted, -1)
        return all(fields[row] in (Field.LISTENERS, Field.VISIBLE) for row in since)
