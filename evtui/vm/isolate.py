"""The embedded V8, with our runtime loaded into it."""

import json
import sys
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from py_mini_racer import JSEvalException, JSParseException, MiniRacer, init_mini_racer

from evtui.trace import events
from evtui.vm.memory import LAYOUT, TOTAL_BYTES
from evtui.vm.protocol import Request, Signal, Slot

RUNTIME = Path(__file__).with_name("js")
RUNTIME_URL = "evtui-runtime"

FLAGS = [
    # mini-racer's default, --single-threaded, leaves long loops five times slower than in Node.
    "--random-seed=1",
    # Probes make frames larger. Only Linux is known to give V8's thread the stack for this.
    *(["--stack-size=1400"] if sys.platform == "linux" else []),
]
ENUMS = (
    *(events.Field, events.JobKind, events.Maker, events.Mark, events.Move, events.Priority),
    *(events.Queue, events.StepKind, events.Stream, Request, Signal, Slot),
)


class BareRacer(MiniRacer):
    """MiniRacer's constructor evaluates a `setTimeout` of its own, which cannot be deleted."""

    _is_constructed = False

    def __init__(self) -> None:
        super().__init__()
        self._is_constructed = True

    def eval(self, code: str, *limits: Any, **named_limits: Any) -> Any:
        return super().eval(code, *limits, **named_limits) if self._is_constructed else None


class Isolate:
    def __init__(self, runtime_name: str, settings: dict[str, object], heap_bytes: int) -> None:
        init_mini_racer(flags=FLAGS, ignore_duplicate_init=True)
        self._racer = BareRacer()
        self._racer.set_hard_memory_limit(heap_bytes)
        self._name = runtime_name
        self.failure: Exception | None = None
        self.memory: memoryview = self._racer.eval(f"shared = new SharedArrayBuffer({TOTAL_BYTES})")
        enums = {enum.__name__: {item.name: item.value for item in enum} for enum in ENUMS}
        shared = {"layout": LAYOUT, "NO_SITE": events.NO_SITE}
        self._racer.eval(_bundle(runtime_name, {**settings, **enums, **shared}))

    def serve(self, script: str | None = None) -> None:
        """Have the runtime wait for commands, after running a global script if one is given."""
        self._server = Thread(target=self._serve, args=[script], daemon=True)
        self._server.start()

    def close(self, has_left: bool) -> None:
        if has_left:
            self._server.join()
        self._racer.close()

    def _serve(self, script: str | None) -> None:
        try:
            threw = None if script is None else self._throws(script)
            self._racer.eval(f"void {self._name}.serve({json.dumps(threw)})")
        except Exception as error:
            self.failure = error

    def _throws(self, script: str) -> bool:
        try:
            self._racer.eval(script)
        except JSParseException:
            raise
        except JSEvalException:
            return True
        return False

    @property
    def is_out_of_memory(self) -> bool:
        return self._racer.was_hard_memory_limit_reached()


def _bundle(runtime_name: str, settings: dict[str, object]) -> str:
    """The runtime as one script. A module's code is compiled when it is first required."""
    load, modules = _sources("node" if settings["host"] == "browser" else "browser")
    call = f"{load}({{{modules}}},{json.dumps(settings)})"
    return f"const {runtime_name}={call};\n//# sourceURL={RUNTIME_URL}"


def _wrapped(module: Path) -> str:
    code = module.read_text(encoding="utf-8")
    return f'(function(require,module){{"use strict";{code}}})\n//# sourceURL={RUNTIME_URL}'


@cache
def _sources(other_host: str) -> tuple[str, str]:
    modules = "".join(
        f'"/{path.relative_to(RUNTIME).as_posix()}":{json.dumps(_wrapped(path))},'
        for path in RUNTIME.rglob("*.js")
        if path.relative_to(RUNTIME).parts[0] not in ("loader.js", other_host)
    )
    loader = (RUNTIME / "loader.js").read_text(encoding="utf-8")
    return f"(module=>{{{loader};return module.exports}})({{}})", modules
