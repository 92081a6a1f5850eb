"""Names a callback by the call that it is given to, where that makes its role plain."""

from typing import NamedTuple

from evtui.trace.schema import HOOK, TEST

_TESTS = {"test", "it", "specify", "fit", "xit", "xtest"}
_SUITES = {"describe", "suite"}
_MODIFIERS = {
    *("only", "skip", "todo", "each", "for", "concurrent", "sequential", "serial"),
    *("failing", "fails", "skipIf", "runIf"),
}
_HOOKS = {"before", "after", "beforeEach", "afterEach", "beforeAll", "afterAll"}
_HOOK_HOLDERS = {"t", "test"}
_METHODS = {"get", "post", "put", "patch", "delete", "head", "options", "all"}
_CLIENTS = {"http", "https", "client", "agent", "axios", "request", "$", "jQuery"}
_LISTENS = {"on", "once", "addListener", "prependListener", "addEventListener"}
_ERRORS = {"err", "error"}
_CALLS_BACK = {
    *("readFile", "writeFile", "appendFile", "readdir", "stat", "mkdir", "unlink", "rename"),
    *("exec", "execFile", "lookup", "pbkdf2", "scrypt", "listen", "connect", "createServer"),
}
_ITERATES = {
    *("forEach", "map", "flatMap", "filter", "find", "findIndex", "some", "every", "reduce", "sort")
}
_SCHEDULES = {
    *("setTimeout", "setInterval", "setImmediate", "nextTick", "queueMicrotask"),
    *("requestAnimationFrame", "requestIdleCallback"),
}
_CHAINS = {"then", "catch", "finally"}


class Call(NamedTuple):
    names: list[str]
    """Of the callee: `test.each([…])` has `test` and `each`."""
    first: str
    """The code of the first argument, unless that is the callback."""
    literal: str
    """The same, if it is a string."""
    earlier_literal: str
    """Given to the first call in the chain that has one, as in `route('/users').get(…)`."""
    parameters: list[str]
    """The callback's own."""
    is_last: bool
    is_construction: bool


def in_tests(call: Call) -> str:
    names = [name for name in call.names if name not in _MODIFIERS] or [""]
    name, title = names[-1], call.literal or call.first
    if name in _HOOKS and set(names[:-1]) <= _HOOK_HOLDERS:
        return f"{name}{HOOK}"
    is_plain = len(names) == 1 or (len(names) == 2 and bool(call.literal))
    if title and is_plain and name in _TESTS:
        return f"{TEST}{title}"
    return f"suite: {title}" if title and is_plain and name in _SUITES else ""


def role(call: Call, prints: bool) -> str:
    """A queue holds many of a kind, so there a callback is better known by its code."""
    *holders, name = call.names or [""]
    takes_error = bool(_ERRORS.intersection(call.parameters[:1]))
    path = call.literal or (call.earlier_literal if "route" in holders else "")
    is_route = name in _METHODS and path.startswith(("/", "*")) and bool(holders)
    if is_route and not takes_error and holders[-1] not in _CLIENTS:
        return f"{name.upper()} {path} {'handler' if call.is_last else 'middleware'}"
    if call.is_construction:
        return "promise executor" if name == "Promise" else ""
    if name in _ITERATES:
        return f"{name} callback"
    if prints:
        return ""
    if name == "use" and call.parameters[-1:] == ["next"]:
        return "error handler" if takes_error else f"{call.literal} middleware".lstrip()
    if name in _LISTENS:
        return f"'{call.literal}' listener" if call.literal else ""
    is_callback = name in _CALLS_BACK or (takes_error and name not in _CHAINS)
    return f"{name} callback" if name and call.is_last and is_callback else ""


def ignores_result(call: Call) -> bool:
    name = call.names[-1] if call.names else ""
    if call.is_construction:
        return name == "Promise"
    return name in _SCHEDULES | _LISTENS | {"forEach"}
