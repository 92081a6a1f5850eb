"""The embedded V8, with our runtime loaded into it."""

import json
from collections.abc import Callable

from evtui.model.vm.v8 import Context, Result
from evtui.runtime.memory import TOTAL_BYTES


class Isolate:
    def __init__(self, runtime_name: str, heap_bytes: int) -> None:
        self._context, self._name = Context(heap_bytes), runtime_name
        self._is_closing = False
        self.failure = ""
        """The error of one of our own scripts."""
        self.memory = self._context.share_memory("shared", TOTAL_BYTES)

    def load(self, runtime: str, take_turn: Callable[[], None]) -> None:
        """It goes on beside the caller."""
        self._context.define_callback("takeTurn", take_turn)
        self._context.start(runtime, self._note_failure)

    def serve(self, script: str | None = None) -> None:
        """Have the runtime wait for commands, after a global script if one is given.

        V8 begins once the runtime has left off serving.
        """
        if script is None:
            self._serve(None)
        else:
            self._context.start(script, self._serve)

    def _serve(self, script: Result | None) -> None:
        if script and script.is_unparsed:
            self._note_failure(script)
        elif not self._is_closing:
            threw = json.dumps(script and script.has_thrown)
            self._context.start(f"void {self._name}.serve({threw})", self._note_failure)

    def _note_failure(self, result: Result) -> None:
        if result.has_thrown:
            self.failure = self.failure or result.text or "V8 stopped the runtime"

    def close(self) -> None:
        """A runtime that is still running is cut off."""
        self._is_closing = True
        self._context.close()

    @property
    def is_out_of_memory(self) -> bool:
        return self._context.is_out_of_memory
