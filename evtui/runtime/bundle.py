"""The JavaScript runtime as one script, for the embedded V8 or for real Node."""

import json
from functools import cache
from pathlib import Path

from evtui.runtime.generated import ENUMS, writers
from evtui.runtime.memory import LAYOUT
from evtui.trace.kinds import NO_SITE

PACKAGE = Path(__file__).parents[1]
RUNTIME_URL = "evtui-runtime"
SHARED = "runtime/js"


def bundle(runtime_name: str, folders: tuple[str, ...], settings: dict[str, object]) -> str:
    """It starts at `main.js` in the last folder. A file is compiled when it is first required."""
    enums = {enum.__name__: {item.name: item.value for item in enum} for enum in ENUMS}
    settings = {**settings, **enums, "layout": LAYOUT, "NO_SITE": NO_SITE}
    call = f'{_loader()}({_modules(folders)},"/{folders[-1]}/main.js",{json.dumps(settings)})'
    return f"const {runtime_name}={call};\n//# sourceURL={RUNTIME_URL}"


@cache
def _loader() -> str:
    code = (PACKAGE / SHARED / "loader.js").read_text("utf-8")
    return f"(module=>{{{code};return module.exports}})({{}})"


@cache
def _modules(folders: tuple[str, ...]) -> str:
    paths = (path for folder in (SHARED, *folders) for path in (PACKAGE / folder).rglob("*.js"))
    codes = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in paths}
    codes[f"{SHARED}/writers.js"] = writers()
    wrapper = '(function(require,module){{"use strict";{}}})\n//# sourceURL=' + RUNTIME_URL
    return json.dumps({f"/{name}": wrapper.format(code) for name, code in codes.items()})
