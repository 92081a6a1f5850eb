"""Finds, classifies and compiles a program's files, as Node does. `node/modules/` runs them."""

import json
import os
from pathlib import Path
from typing import Any

from evtui import platforms
from evtui.errors import Ended, Reason, cannot_run
from evtui.hosts import Host
from evtui.model.node.system.disk import Disk
from evtui.model.timing import FILE_LOADING, LOADING
from evtui.model.vm import syntax_errors
from evtui.model.vm.machine import Machine
from evtui.runtime.protocol import Request
from evtui.source.es_module import read_module
from evtui.source.files import decode
from evtui.source.probes import COMMONJS_PARAMETERS, Program
from evtui.source.rewrite import Goal
from evtui.trace.kinds import NONE
from evtui.trace.schema import Source

_FORMATS = {".cjs": "commonjs", ".cts": "commonjs", ".mjs": "module", ".mts": "module"}
_TYPESCRIPT = (".ts", ".cts", ".mts")

Compiled = dict[str, Any]


class Modules:
    def __init__(self, machine: Machine, disk: Disk, host: Host) -> None:
        self._machine, self._disk, self._host = machine, disk, host
        self._program: Program = machine.program
        machine.services["loadBuiltIn"] = lambda name: self._charge(LOADING.get(name, 0))
        machine.services["platform"] = platforms.node_platform
        machine.services["resolve"] = self._resolve
        machine.services["compile"] = self._compile_file

    def compile_main(self) -> Compiled:
        """The program's own V8 is free to judge it, which saves starting another."""
        machine = self._machine
        return self._compile(
            machine.source,
            Path(machine.path),
            machine.call("compiles", machine.source.text, COMMONJS_PARAMETERS),
        )

    def _charge(self, milliseconds: float) -> None:
        self._machine.now += milliseconds
        if hear := self._machine.handlers.get(Request.WORKED):
            hear(NONE, self._machine.now, milliseconds, self._machine.next_step)

    def _resolve(self, path: str, guesses: bool) -> str | None:
        """Only `require` tries extensions and folders."""
        candidates = [path]
        if guesses:
            main = self._settings(Path(path, "package.json")).get("main", "index")
            stems = (path, f"{path}/{main}", f"{path}/{main}/index", f"{path}/index")
            candidates = [stem + suffix for stem in stems for suffix in ("", ".js", ".json")]
        found = next((each for each in candidates if self._disk.kind(each) == "file"), None)
        return os.path.realpath(found) if found else None

    def _compile_file(self, name: str) -> Compiled:
        path = Path(name)
        self._charge(FILE_LOADING)
        text = decode(bytes(self._disk.find(name).data), name)
        if path.suffix == ".json":
            return {"format": "json", "text": text}
        try:
            source = Source(platforms.relative_name(path, Path(self._machine.path).parent), text)
            return self._compile(source, path)
        except Ended as ended:
            if ended.ending.reason is not Reason.SYNTAX_ERROR:
                raise
            return {"format": "invalid", "report": ended.ending.message}

    def _compile(self, source: Source, path: Path, is_valid_commonjs: bool = False) -> Compiled:
        code = _without_types(source) if path.suffix in _TYPESCRIPT else source.text
        declared = _FORMATS.get(path.suffix) or self._package_type(path)
        error = None
        if declared != "module":
            if not is_valid_commonjs:
                error = syntax_errors.reject(source, Goal.COMMONJS, code)
            if error is None:
                probed = self._program.add(source, Goal.COMMONJS, code, str(path))
                return {"format": "commonjs", **probed._asdict()}
            if declared == "commonjs":
                raise error
        # With nothing to say which it is, a file is a module if only that makes it valid.
        module = read_module(code)
        if module_error := syntax_errors.reject(source, Goal.MODULE, module.body):
            raise error if error and module.body == code else module_error
        if not self._host.has_es_modules:
            raise cannot_run(f"{source.name}: {self._host.title} has no ES modules")
        probed = self._program.add(source, Goal.MODULE, module.body, path.as_uri(), module)
        return {**probed._asdict(), **module.links(source.name), "isDeclared": bool(declared)}

    def _package_type(self, path: Path) -> str | None:
        if self._machine.is_scenario:
            return None
        packages = (folder / "package.json" for folder in path.parents)
        package = next((each for each in packages if self._disk.kind(str(each)) == "file"), None)
        kind = self._settings(package).get("type") if package else None
        return kind if kind in ("module", "commonjs") else None

    def _settings(self, package: Path) -> dict[str, Any]:
        if self._disk.kind(str(package)) != "file":
            return {}
        try:
            settings = json.loads(self._disk.find(str(package)).data)
        except (OSError, ValueError) as error:
            raise cannot_run(f"{package}: {error}") from None
        return settings if isinstance(settings, dict) else {}


def _without_types(source: Source) -> str:
    from evtui.source.typescript import NotErasable, strip_types

    try:
        return strip_types(source.text)
    except NotErasable as error:
        if not error.is_certain:
            raise cannot_run(f"{source.name}:{error.line}: {error}") from None
        message = f"SyntaxError [ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX]: {error}"
        raise syntax_errors.report(source, error.line, "", message) from None
