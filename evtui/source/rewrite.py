"""The state that the probe rules share while they walk one source from left to right."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from tree_sitter import Node

from evtui.errors import EXIT_CANNOT_RUN, Ended, Reason
from evtui.source.paths import as_array
from evtui.source.scopes import Viewpoint, Viewpoints
from evtui.source.splice import Edit, Splice
from evtui.source.syntax import FUNCTIONS, last_token, token
from evtui.trace.kinds import Omission
from evtui.trace.schema import Site

if TYPE_CHECKING:
    from evtui.source.originals import Originals


class Unprobeable(Ended):
    """The model refuses such a source. A live run leaves it as it is, and says why."""

    def __init__(self, omission: Omission, message: str = "") -> None:
        super().__init__(Reason.CANNOT_RUN, EXIT_CANNOT_RUN, message)
        self.omission = omission


class Goal(Enum):
    """What a text is compiled as."""

    COMMONJS = auto()
    MODULE = auto()
    SCRIPT = auto()
    EVAL = auto()
    HANDLER = auto()
    """The code in an attribute such as `onclick`."""
    NATIVE = auto()
    """A script or a module for real Node, which tells them apart."""


@dataclass
class Hoisted:
    """A function declaration, with a place for code that runs where it is hoisted to."""

    name: str
    rename: Edit
    top: Edit
    is_async: bool
    in_body: bool
    """Directly in a function's body, rather than in a block or a script."""
    in_block: bool


@dataclass
class Scope:
    """One function, or the top level."""

    site: int
    is_async: bool = False
    is_generator: bool = False
    is_top_level: bool = False
    in_loop: bool = False
    has_eval: bool = False
    variables: set[str] = field(default_factory=set)
    function_names: Counter[str] = field(default_factory=Counter)
    hoisted: list[Hoisted] = field(default_factory=list)


Rule = Callable[["Rewrite", Node], None]


class Rewrite:
    def __init__(
        self,
        code: bytes,
        goal: Goal,
        source: int,
        sites: list[Site],
        runtime: str,
        rules: Mapping[str, Rule],
        viewpoints: Viewpoints | None,
    ) -> None:
        self.splice = Splice(code)
        self.goal = goal
        self.runtime = runtime
        self.activation = f"{runtime}a"
        """The local that stands for one call of a generator or an async function."""
        self.laps = f"{runtime}n"
        """The local that counts the laps of a loop."""
        self.scope = Scope(len(sites), is_generator=goal is Goal.NATIVE, is_top_level=True)
        self.declared_names: dict[int, Edit] = {}
        """The name of each function declaration, by the offset of the declaration."""
        self.imported: Collection[str] = ()
        self.source = source
        self.depth = 0
        self.in_with = False
        self.is_in_a_page = False
        """A real one, which has no hook for promises."""
        self.keeps_iterators = False
        """It may hold on to an iterator of a Map or a Set, and so may print one."""
        self.originals: Originals | None = None
        self._sites = sites
        self._rules = rules
        self._viewpoints = viewpoints
        self._is_ascii = code.isascii()

    def replaces_async(self, node: Node) -> bool:
        """Whether it is an async function that has to return one of the model's promises."""
        is_async = node.type in FUNCTIONS and token(node, "async") is not None
        return is_async and not token(node, "*") and self.goal is not Goal.NATIVE

    def is_written(self, node: Node) -> bool:
        """What a compiler has added of its own gets no steps and no frames."""
        return self.originals is None or self.originals.is_written(node, *self._span(node, node))

    def visit(self, node: Node) -> None:
        if rule := self._rules.get(node.type):
            if self.originals is None or node.type not in FUNCTIONS or self.is_written(node):
                rule(self, node)
        elif node.named_child_count:
            self.visit_children(node)

    def visit_children(self, node: Node) -> None:
        for child in node.named_children:
            self.visit(child)

    def before(self, node: Node, text: str = "") -> Edit:
        return self.splice.insert(node.start_byte, text)

    def after(self, node: Node, text: str = "") -> Edit:
        return self.splice.insert(last_token(node).end_byte, text)

    def copy_before(self, node: Node, copied: Node) -> None:
        self.splice.copy(node.start_byte, copied.start_byte, last_token(copied).end_byte)

    def replace(self, node: Node, text: str = "") -> Edit:
        return self.splice.replace(node.start_byte, node.end_byte, text)

    def wrap(self, opening: str, node: Node, closing: str) -> None:
        self.before(node, opening)
        self.visit(node)
        self.after(node, closing)

    def in_sight(self, node: Node, call: str, method: str = "sees") -> str:
        """In a run that is inspected, the call first leaves a way into the node's scope."""
        if self._viewpoints is None:
            return call
        if self.goal is Goal.NATIVE:
            return self._with_values(node, call, self._viewpoints)
        place = self._viewpoints.add(Viewpoint(node, self.goal is Goal.SCRIPT, (*self.imported,)))
        code = f"{self.runtime}c"
        return f"({self.runtime}.{method}({place},{code}=>eval({code})),{call})"

    def _with_values(self, node: Node, call: str, viewpoints: Viewpoints) -> str:
        """On real Node there is no second run, so the values are noted as it goes."""
        # Inside `with`, reading a name could run the program's getters and traps.
        if self.in_with:
            return call
        variables = {name: [name] for name in viewpoints.mentioned_near(node)}
        paths = variables | viewpoints.members_near(node)
        if not paths:
            return call
        runtime, index = self.runtime, f"{self.runtime}c"
        arrays = enumerate(map(as_array, paths.values()))
        read = "".join(f"{index}=={number}?{array}:" for number, array in arrays)
        show = f"{runtime}.shows({json.dumps([*paths])},{index}=>{read}0)"
        return f"({runtime}.wants({len(self._sites) - 1})&&{show},{call})"

    def site(self, first: Node, last: Node | None = None, name: str = "") -> int:
        """Register a span of the source. One with a name is a function."""
        index = len(self._sites)
        (row, column), (end_row, end_column) = self._span(first, last_token(last or first))
        function = index if name else self.scope.site
        self._sites.append(
            Site(self.source, row + 1, column, end_row + 1, end_column, function, name)
        )
        return index

    def _span(self, first: Node, last: Node) -> tuple[tuple[int, int], tuple[int, int]]:
        (row, column), (end_row, end_column) = first.start_point, last.end_point
        if not self._is_ascii:
            column = self._characters(first.start_byte, column)
            end_column = self._characters(last.end_byte, end_column)
        return (row, column), (end_row, end_column)

    def _characters(self, offset: int, byte_column: int) -> int:
        return len(self.splice.original[offset - byte_column : offset].decode())
