"""A context of V8, through the C functions of mini-racer's library.

mini-racer's Python package runs every call through asyncio and a thread of its own. That takes
longer to import than a puzzle takes to run, and it cannot call back on V8's thread.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_size_t, c_uint8, c_uint64, c_void_p
from functools import cache
from importlib.machinery import PathFinder
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple, Self

from evtui import platforms

SPARE_HEAP_MB = 1024
FLAGS = [
    # mini-racer's default, --single-threaded, leaves long loops five times slower than in Node.
    "--random-seed=1",
    f"--stack-size={platforms.v8_stack_kb()}",
]

# The library's codes for the type of a value. Those from _THROWN on are errors.
_STRING, _THROWN, _UNPARSED = 5, 200, 201
_Callback = ctypes.CFUNCTYPE(None, c_uint64, c_void_p)
_FUNCTIONS = {
    "mr_init_v8": (None, c_char_p, c_char_p),
    "mr_init_context": (c_uint64, _Callback),
    "mr_free_context": (None, c_uint64),
    "mr_alloc_string_val": (c_void_p, c_uint64, c_char_p, c_uint64, c_uint8),
    "mr_free_value": (None, c_uint64, c_void_p),
    "mr_eval": (c_uint64, c_uint64, c_void_p, c_uint64),
    "mr_make_js_callback": (c_void_p, c_uint64, c_uint64),
    "mr_set_object_item": (c_void_p, c_uint64, c_void_p, c_void_p, c_void_p),
    "mr_set_hard_memory_limit": (None, c_uint64, c_size_t),
    "mr_hard_memory_limit_reached": (c_bool, c_uint64),
}


class _Value(ctypes.Structure):
    _layout_, _pack_ = "ms", 1
    _fields_ = (("address", c_void_p), ("length", c_size_t), ("type", c_uint8))


class Result(NamedTuple):
    """Of a script. Its value lives as long as its context."""

    handle: int
    text: str
    """The value if that is a string, or else the report of the error, if there was one."""
    has_thrown: bool
    is_unparsed: bool


def _result(handle: int) -> Result:
    value = _Value.from_address(handle)
    has_text = value.type == _STRING or value.type >= _THROWN
    text = ctypes.string_at(value.address, value.length) if has_text and value.length else b""
    return Result(
        handle, text.decode(errors="replace"), value.type >= _THROWN, value.type == _UNPARSED
    )


@cache
def _library() -> tuple[ctypes.CDLL, str]:
    """With the path of its data about locales."""
    package = PathFinder.find_spec("py_mini_racer")
    assert package and package.origin, "mini-racer is not installed"
    folder = Path(package.origin).parent
    (file,) = (each for each in folder.iterdir() if each.suffix in (".so", ".dylib", ".dll"))
    library = ctypes.CDLL(str(file))
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library, str(folder / "icudtl.dat")


class Context:
    """It has a thread of its own, which runs its scripts one after another."""

    def __init__(self, heap_bytes: int = 2**30) -> None:
        library, locales = _library()
        # V8 aborts at a limit of its own, which must lie beyond the one that we enforce.
        heap_flag = f"--max-old-space-size={2 * heap_bytes // 2**20 + SPARE_HEAP_MB}"
        # Only the first call in a process does anything.
        library.mr_init_v8(" ".join([*FLAGS, heap_flag]).encode(), locales.encode())
        self._library, self._numbers = library, count()
        self._receivers: dict[int, Callable[[int], None]] = {}
        receivers = self._receivers
        self._callback = _Callback(lambda number, handle: receivers[number](handle))
        self._id: int = library.mr_init_context(self._callback)
        library.mr_set_hard_memory_limit(self._id, heap_bytes)

    def start(self, script: str, then: Callable[[Result], None]) -> None:
        """`then` is called on V8's thread."""
        number = self._receive(lambda handle: then(_result(handle)))
        self._library.mr_eval(self._id, self._string(script), number)

    def run(self, script: str, seconds: float | None = None) -> Result:
        """Raises `queue.Empty` if it has not ended in time."""
        results = SimpleQueue[Result]()
        self.start(script, results.put)
        return results.get(timeout=seconds)

    def share_memory(self, name: str, size: int) -> memoryview:
        """As a global."""
        buffer = _Value.from_address(self.run(f"{name} = new SharedArrayBuffer({size})").handle)
        return memoryview((c_uint8 * size).from_address(buffer.address)).cast("B")

    def define_callback(self, name: str, callback: Callable[[], None]) -> None:
        """A global function that runs it at once, on V8's thread."""
        library, context, free = self._library, self._id, self._library.mr_free_value

        def call(arguments: int) -> None:
            free(context, arguments)
            callback()

        function = library.mr_make_js_callback(context, self._receive(call))
        global_object = self.run("globalThis").handle
        library.mr_set_object_item(context, global_object, self._string(name), function)

    @property
    def is_out_of_memory(self) -> bool:
        return bool(self._library.mr_hard_memory_limit_reached(self._id))

    def close(self) -> None:
        """A script that is still running is cut off."""
        self._library.mr_free_context(self._id)
        self._receivers.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self, receiver: Callable[[int], None]) -> int:
        number = next(self._numbers)
        self._receivers[number] = receiver
        return number

    def _string(self, text: str) -> int:
        encoded = text.encode()
        return int(self._library.mr_alloc_string_val(self._id, encoded, len(encoded), _STRING))
