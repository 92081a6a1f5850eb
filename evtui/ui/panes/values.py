"""The watches, and the scopes of the selected frame."""

from collections.abc import Iterator
from itertools import islice

from evtui.debugger.recorded_values import recorded_values
from evtui.model.value_queries import Value
from evtui.text import one_row
from evtui.ui.panes.drawer import Tab
from evtui.ui.rows import Row, fit, linked

_TEXT_ROLES = {'"': "string", "ƒ": "dim", **dict.fromkeys("-0123456789", "number")}


class ValuesPane(Tab):
    _shown: list[Value] | None = None

    def note(self) -> Row:
        call = next(islice(self.view.moment.stack(), self.view.frame, None), None)
        return ((f" {one_row(call.name[:20])} ", "dim"),) if call else ()

    def step_changed(self) -> None:
        """The selection stays, since the rows usually do."""
        self._shown = None

    def content(self, width: int) -> Iterator[Row]:
        view = self.view
        watches = tuple(
            dict.fromkeys([*([view.evaluated] if view.evaluated else []), *view.watches])
        )
        values: list[Value] | None
        if not view.session.launch.can_rerun:
            values = recorded_values(view.moment, view.frame, view.session.launch.is_stored)
        else:
            values = view.session.inspector().values(
                view.moment.step, view.frame, view.opened, watches
            )
        if values is not None:
            self._shown = values
        if not self._shown:
            state = "looking…" if values is None else "no variables yet; = evaluates, W watches"
            yield fit([(f" {state}", "dim aside")], width)
            return
        watched = [row for row in self._shown if row.path.startswith("=")]
        for value in *watched, *(row for row in self._shown if not row.path.startswith("=")):
            yield linked(self._row(value, width), value)

    def _row(self, value: Value, width: int) -> Row:
        name, text = one_row(value.name), one_row(value.text)
        if value.kind == "scope":
            return fit([(f" ╌ {name} ", "dim")], width, ((" ", ""),), ("╌", "frame"))
        mark = " " if value.kind != "object" else "▾" if value.path in self.view.opened else "▸"
        is_watch = value.path.startswith("=") and not value.depth
        role = "dim aside" if value.kind == "failure" else _TEXT_ROLES.get(text[:1], "")
        spans = [(f" {'  ' * value.depth}{mark}", "dim"), (name, "key" if is_watch else "builtin")]
        return fit([*spans, ((" = " if name else ""), "dim"), (text, role)], width)

    def action_choose(self) -> None:
        view, value = self.view, self.target
        if isinstance(value, Value) and value.kind == "object":
            view.opened = tuple(sorted({*view.opened} ^ {value.path}))
            self.redraw()

    def action_go_back(self) -> None:
        view, value = self.view, self.target
        if isinstance(value, Value) and value.path.startswith("="):
            code = value.path[1:].partition("\0")[0]
            view.watches = tuple(watch for watch in view.watches if watch != code)
            view.evaluated = "" if view.evaluated == code else view.evaluated
            self.redraw()
