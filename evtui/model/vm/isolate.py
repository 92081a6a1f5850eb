"""The embedded V8, with our runtime loaded into it."""

import json
from collections.abc import Callable
from threading import Thread
from typing import Any

from py_mini_racer import JSEvalException, JSParseException, MiniRacer, init_mini_racer

from evtui import platforms
from evtui.runtime.memory import TOTAL_BYTES

SPARE_HEAP_MB = 1024
FLAGS = [
    # mini-racer's default, --single-threaded, leaves long loops five times slower than in Node.
    "--random-seed=1",
    f"--stack-size={platforms.v8_stack_kb()}",
]
_OUR_CALLBACK = 2**62


class BareRacer(MiniRacer):
    """MiniRacer's constructor evaluates a `setTimeout` of its own, which cannot be deleted."""

    _is_constructed = False

    def __init__(self) -> None:
        super().__init__()
        self._is_constructed = True

    def define_callback(self, name: str, callback: Callable[[], None]) -> None:
        """A global function that runs it at once, on V8's thread. MiniRacer's own only queue it."""
        context: Any = self._ctx
        library, number, handle = context._dll, context._ctx, context.handle_callback_from_v8

        def call(callback_id: int, arguments: object) -> None:
            if callback_id != _OUR_CALLBACK:
                handle(callback_id, arguments)
                return
            library.mr_free_value(number, arguments)
            callback()

        vars(context)["handle_callback_from_v8"] = call
        made = context._wrap_raw_handle(library.mr_make_js_callback(number, _OUR_CALLBACK))
        global_object: Any = self.eval("globalThis")
        global_object[name] = context._value_handle_to_python(made)

    def eval(self, code: str, *limits: Any, **named_limits: Any) -> Any:
        return super().eval(code, *limits, **named_limits) if self._is_constructed else None


class Isolate:
    def __init__(self, runtime_name: str, heap_bytes: int) -> None:
        # V8 aborts at a limit of its own, which must lie beyond the one that we enforce.
        heap_flag = f"--max-old-space-size={2 * heap_bytes // 2**20 + SPARE_HEAP_MB}"
        init_mini_racer(flags=[*FLAGS, heap_flag], ignore_duplicate_init=True)
        self._racer = BareRacer()
        self._racer.set_hard_memory_limit(heap_bytes)
        self._name = runtime_name
        self.failure: Exception | None = None
        self.memory: memoryview = self._racer.eval(f"shared = new SharedArrayBuffer({TOTAL_BYTES})")

    def load(self, runtime: str, take_turn: Callable[[], None]) -> None:
        self._racer.define_callback("takeTurn", take_turn)
        self._racer.eval(runtime)

    def serve(self, script: str | None = None) -> None:
        """Have the runtime wait for commands, after a global script if one is given.

        V8 begins once the runtime has left off serving.
        """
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
