"""The page's elements, and whether the user can see their latest change yet."""

from collections.abc import Iterator
from itertools import islice

from evtui.text import one_row
from evtui.trace.page import Node
from evtui.ui.panes.pane import Heading, Pane
from evtui.ui.rows import Row, Span, fit

ROWS_SEARCHED_FOR_A_CHANGE = 60
DEEPEST_INDENT = 8
_SHOWN = ("style", "disabled", "hidden", "value", ".value", "checked", ".checked", "src")


class PagePane(Pane):
    def heading(self) -> Heading:
        is_painted = self.view.moment.page().is_painted
        note = (" painted ", "dim") if is_painted else (" not painted yet ", "render strong")
        return Heading(((" Page ", "strong"),), (note,))

    def _shown_nodes(self) -> Iterator[Node]:
        """The body itself is worth a row only if it has something of its own."""
        for node in self.view.moment.page().nodes():
            if (
                node.depth > 0
                or node.text
                or (node.depth == 0 and (node.attributes or node.listeners))
            ):
                yield node

    def step_changed(self) -> None:
        """Scroll to the first change, and otherwise stay where the user left it."""
        nodes = list(islice(self._shown_nodes(), ROWS_SEARCHED_FOR_A_CHANGE))
        changed = next((index for index, node in enumerate(nodes) if not node.is_painted), None)
        height = self.drawn_size.height - 1 - self.is_boxed
        if changed is not None:
            self.skipped = max(min(self.skipped, changed), changed + 1 - height)

    def content(self, width: int) -> Iterator[Row]:
        is_empty = True
        for node in self._shown_nodes():
            is_empty = False
            yield _row(node, width)
        if is_empty:
            yield fit([(" empty", "dim aside")], width)


def _row(node: Node, width: int) -> Row:
    indent = " " * min(max(node.depth - 1, 0), DEEPEST_INDENT)
    spans: list[Span] = [(f"{' ' if node.is_painted else '*'}{indent}", "render")]
    if node.tag:
        spans.append((f"{one_row(node.name)} ", "builtin"))
    if node.text:
        spans.append((f"{one_row(node.text)} ", "" if node.is_painted else "render"))
    shown = {name.lstrip("."): node.attributes[name] for name in _SHOWN if name in node.attributes}
    for name, value in shown.items():
        if (name, value) != ("checked", "false"):
            text = (
                value
                if name == "style"
                else name
                if value in ("", "true") and name != "value"
                else f"{name}={value}"
            )
            spans.append((f"{one_row(text)} ", "dim"))
    return fit(spans, width, (((" ↯ ", "immediates"),) if node.listeners else ()))
