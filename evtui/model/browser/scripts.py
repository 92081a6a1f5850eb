"""Fetches and compiles a page's scripts, modules and handlers, and runs them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from evtui.errors import cannot_run
from evtui.model.browser.server import Web
from evtui.model.vm import syntax_errors
from evtui.model.vm.machine import Machine
from evtui.source.es_module import read_module
from evtui.source.files import decode
from evtui.source.rewrite import Goal
from evtui.trace.kinds import NONE
from evtui.trace.schema import MAIN_SCRIPT, Source

if TYPE_CHECKING:
    from evtui.source.html import CodePlaces, Row

Compiled = dict[str, Any]
"""As the runtime's linker reads it. Its format is script, module, json, invalid or missing."""

_CLASSIC_TYPES = {
    "",
    *(f"{kind}/{name}script" for kind in ("text", "application") for name in ("java", "ecma")),
}


@dataclass
class Script:
    element: int
    """Its node's number, which in a page is its row's plus one."""
    is_module: bool
    url: str | None = None
    compiled: Compiled | None = None
    is_async: bool = False
    is_deferred: bool = False
    due: float = 0.0
    end: int = 0
    """How many rows of the page have been parsed when it is met."""


class Scripts:
    def __init__(self, machine: Machine, web: Web) -> None:
        self._machine, self._web, self._program = machine, web, machine.program
        self.has_syntax_error = False
        self._program.open(machine.source, web.page_url)
        machine.services["fetchModule"] = lambda url, kind: self._fetch(url, kind or "module")

    def of_snippet(self) -> Script:
        """It is a module if its name says so, or if only that makes it valid."""
        source = self._machine.source
        is_module = source.name.endswith(".mjs")
        is_valid = is_module or self._machine.call("isScript", source.text)
        error = None if is_valid else syntax_errors.reject(source, Goal.SCRIPT, source.text)
        if is_module or error:
            body = read_module(source.text).body
            if module_error := syntax_errors.reject(source, Goal.MODULE, body):
                raise error if error and body == source.text else module_error
            if error and error.ending.message.endswith(syntax_errors.ONLY_IN_SCRIPTS):
                raise error
            is_module = True
        compiled = self._probe(0, MAIN_SCRIPT, source.text, is_module)
        return Script(NONE, is_module, compiled=compiled)

    def of_page(self, rows: list["Row"], places: "CodePlaces") -> list[Script]:
        """All the page's own code gets its probes now, so that any line can have a breakpoint."""
        scripts = []
        inert: set[int] = set()
        for index, row in enumerate(rows):
            for attribute in row.attributes:
                name, code = attribute
                if name.startswith("on") and code and self._machine.call("compiles", code):
                    placed = places.of_handler(name, code)
                    attribute.append(self._program.add_part(0, name, Goal.HANDLER, placed))
            if row.parent in inert or (row.is_element and row.text in ("template", "noscript")):
                inert.add(index)
            elif row.is_element and row.text == "script":
                code = "".join(
                    each.text for each in rows[index + 1 : index + 2] if each.parent == index
                )
                if script := self._declared(index, row, code and places.of_script(code)):
                    scripts.append(script)
        return scripts

    def _declared(self, index: int, row: "Row", code: str) -> Script | None:
        kind, src = (row.get("type") or "").strip().lower(), row.get("src")
        if kind == "importmap":
            raise cannot_run(f"{self._machine.source.name}: an import map is not in evtui's model")
        is_module = kind == "module"
        is_classic = kind in _CLASSIC_TYPES and row.get("nomodule") is None
        if not (is_module or is_classic) or (src is None and not code):
            return None
        script = Script(index + 1, is_module, end=index + 1 + bool(code))
        if src is not None:
            script.url = self._web.resolve(src) or src
        if is_module or src is not None:
            script.is_async = row.get("async") is not None
            script.is_deferred = is_module or row.get("defer") is not None
        if src is None:
            script.compiled = self._compile(
                0, "module script" if is_module else "script", code, is_module
            )
        return script

    def load(self, script: Script) -> int:
        """Returns how many trips over the network that takes, one after another."""
        if script.is_module:
            trips: int = self._machine.call(
                "loadModule", script.element, script.url, script.compiled
            )
            return trips
        if script.url is not None:
            script.compiled = self._fetch(script.url, "script")
        return int(script.url is not None)

    def run(self, script: Script) -> bool:
        """Returns False if a file that it needs is missing."""
        machine, compiled = self._machine, script.compiled
        if script.is_module:
            return bool(machine.call("runModule", script.element))
        assert compiled
        if compiled["format"] == "script":
            machine.call("setCurrentScript", script.element)
            machine.run_script(compiled["code"], compiled["site"])
        else:
            machine.call("reportScript", compiled)
        return bool(compiled["format"] != "missing")

    def _fetch(self, url: str, kind: str) -> Compiled:
        response = self._web.request(url)
        if response is None or response.status != 200:
            return {"format": "missing", "url": url, "status": response and response.status}
        source = Source(name := self._web.name_of(url), decode(response.body, name))
        if kind == "json":
            return {"format": "json", "text": source.text}
        if kind == "module" and not response.type.endswith("javascript"):
            return {"format": "missing", "url": url, "status": f"its type is {response.type}"}
        return self._compile(
            self._program.open(source, url), source.name, source.text, kind == "module"
        )

    def _compile(self, index: int, name: str, code: str, is_module: bool) -> Compiled:
        source = self._program.sources[index]
        goal, body = (Goal.MODULE, read_module(code).body) if is_module else (Goal.SCRIPT, code)
        is_valid = not is_module and self._machine.call("isScript", code)
        if error := not is_valid and syntax_errors.reject(source, goal, body):
            self.has_syntax_error = True
            return {
                "format": "invalid",
                "report": error.ending.message,
                "url": self._program.paths[index],
            }
        return self._probe(index, name, code, is_module)

    def _probe(self, index: int, name: str, code: str, is_module: bool) -> Compiled:
        if not is_module:
            return {
                "format": "script",
                **self._program.add_part(index, name, Goal.SCRIPT, code)._asdict(),
            }
        module = read_module(code)
        probed = self._program.add_part(index, name, Goal.MODULE, module.body, module)
        return {**probed._asdict(), **module.links(self._program.sources[index].name)}
