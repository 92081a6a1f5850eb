"""The JavaScript runtime as one script, for the embedded V8 or for a real runtime."""

import json
from functools import cache
from pathlib import Path

from evtui.runtime.generated import ENUMS, writers
from evtui.runtime.memory import LAYOUT
from evtui.trace.kinds import NO_SITE

PACKAGE = Path(__file__).parents[1]
RUNTIME_URL = "evtui-runtime"
SHARED = "runtime/js"


def bundle(
    runtime_name: str, folders: tuple[str, ...], settings: dict[str, object], may_eval: bool = True
) -> str:
    """It starts at `main.js` in the last folder.

    A file is compiled when it is first required, unless a page's policy might forbid that.
    """
    enums = {enum.__name__: {item.name: item.value for item in enum} for enum in ENUMS}
    settings = {**settings, **enums, "layout": LAYOUT, "NO_SITE": NO_SITE}
    modules = _modules(folders, may_eval)
    call = f'{_loader()}({modules},"/{folders[-1]}/main.js",{json.dumps(settings)})'
    return f"const {runtime_name}={call};\n//# sourceURL={RUNTIME_URL}"


@cache
def _loader() -> str:
    code = (PACKAGE / SHARED / "loader.js").read_text("utf-8")
    return f"(module=>{{{code};return module.exports}})({{}})"


@cache
def _modules(folders: tuple[str, ...], may_eval: bool) -> str:
    paths = (path for folder in (SHARED, *folders) for path in (PACKAGE / folder).rglob("*.js"))
    codes = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in paths}
    codes[f"{SHARED}/writers.js"] = writers()
    functions = {
        f"/{name}": f'(function(require,module){{"use strict";{code}}})'
        for name, code in codes.items()
    }
    if not may_eval:  # `eval` hands back whatever is not a text.
        return f"{{{','.join(f'{json.dumps(name)}:{code}' for name, code in functions.items())}}}"
    return json.dumps(
        {name: f"{code}\n//# sourceURL={RUNTIME_URL}" for name, code in functions.items()}
    )
