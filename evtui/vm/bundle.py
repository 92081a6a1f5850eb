"""The JavaScript runtime as one script, for the embedded V8 or for real Node."""

import json
from functools import cache
from pathlib import Path

from evtui.trace import events
from evtui.vm.memory import LAYOUT
from evtui.vm.protocol import Request, Signal, Slot

RUNTIME = Path(__file__).with_name("js")
RUNTIME_URL = "evtui-runtime"
ENUMS = (
    *(events.Field, events.JobKind, events.Maker, events.Mark, events.Move, events.Priority),
    *(
        events.Omission,
        events.Queue,
        events.Stage,
        events.StepKind,
        events.Stream,
        Request,
        Signal,
        Slot,
    ),
)
_LEFT_OUT = {
    "browser": ("live", "node"),
    "live": ("browser", "console", "modules", "node", "promises", "web"),
}
_STAND_INS = {
    "live/baton.js": "baton.js",
    "live/clock.js": "clock.js",
    "live/hidden.js": "inspection/hidden.js",
    "live/main.js": "main.js",
}


def bundle(runtime_name: str, host: str, settings: dict[str, object]) -> str:
    """A module's code is compiled when it is first required."""
    enums = {enum.__name__: {item.name: item.value for item in enum} for enum in ENUMS}
    settings = {**settings, **enums, "host": host, "layout": LAYOUT, "NO_SITE": events.NO_SITE}
    call = f"{_loader()}({_modules(host)},{json.dumps(settings)})"
    return f"const {runtime_name}={call};\n//# sourceURL={RUNTIME_URL}"


@cache
def _loader() -> str:
    return f"(module=>{{{(RUNTIME / 'loader.js').read_text('utf-8')};return module.exports}})({{}})"


@cache
def _modules(host: str) -> str:
    left_out = ("loader.js", *_LEFT_OUT.get(host, ("browser", "live")))
    names = (path.relative_to(RUNTIME) for path in RUNTIME.rglob("*.js"))
    codes = {
        n.as_posix(): (RUNTIME / n).read_text("utf-8") for n in names if n.parts[0] not in left_out
    }
    for stand_in, name in _STAND_INS.items() if host == "live" else ():
        codes[name] = f"module.exports=require('{'../' * name.count('/') or './'}{stand_in}')"
    wrapper = '(function(require,module){{"use strict";{}}})\n//# sourceURL=' + RUNTIME_URL
    return json.dumps({f"/{name}": wrapper.format(code) for name, code in codes.items()})
