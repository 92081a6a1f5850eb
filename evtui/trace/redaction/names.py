"""Masks the parts of a name that may be data, such as the token in `GET /reset/TOKEN`."""

import re
from collections.abc import Container

from evtui.trace.kinds import JobKind
from evtui.trace.redaction.known_text import KnownText
from evtui.trace.redaction.vocabulary import OWN_WORDS

MASK = "…"

_PART = re.compile(r"""[^\s\0/\\#?&=;:,'"()\[\]]+""")
_EXTENSION = re.compile(r"\.([cm]?[jt]sx?|html?|vue|svelte|css|json)$")
_CODE_NAME = re.compile(r"(?!bound )[\w$ .:()']*")
"""A bound function is named after its target, whose name a program can compute."""
_IDENTIFIER = re.compile(r"[\w$]+")
_NAMED_AFTER_CODE = frozenset(
    (
        *(JobKind.TIMEOUT, JobKind.INTERVAL, JobKind.IMMEDIATE, JobKind.TICK, JobKind.MICROTASK),
        *(JobKind.THEN, JobKind.CATCH, JobKind.FINALLY, JobKind.AWAIT, JobKind.LISTENER),
        *(JobKind.IO, JobKind.DEFERRED_IO, JobKind.CLOSE, JobKind.HANDLE, JobKind.FRAME),
        *(JobKind.IDLE, JobKind.POSTED, JobKind.OBSERVER, JobKind.ADOPT, JobKind.ADOPTED),
        *(JobKind.AFTER_FINALLY, JobKind.COMBINE, JobKind.BUILTIN_AWAIT, JobKind.LIBRARY),
        *(JobKind.UNSEEN, JobKind.FRAME_OBSERVER, JobKind.TASK_OBSERVER),
    )
)
"""Such a job has the name of a function of the runtime or a package, or one that evtui gave it."""
_TYPED_KEY = re.compile(r"^(press|release) (?!Enter|Tab|Escape|Backspace|Arrow|[a-z][a-z\d#])\S+")
"""A key that types a character. The release of a mouse button is named after an element."""
_VIEWPORT_INPUT = re.compile(r"(scroll|resize) to [\d×]+")


class Names:
    """One part always gets the same number, so names that differed still differ.

    Flows are counted, and events are matched with their listeners, by name.
    """

    def __init__(self, source: KnownText, tags: Container[str]) -> None:
        self._source, self._tags = source, tags
        self._numbers: dict[str, int] = {}

    def masked(self, name: str) -> str:
        """Each part that the source does not have becomes `…1`, `…2` and so on."""

        def replace(found: re.Match[str]) -> str:
            part = found[0]
            if self._is_known(part):
                return part
            # An import often leaves out the extension of the file that it names.
            stem = _EXTENSION.sub("", part)
            return part if self._is_known(stem) else self._number(stem) + part[len(stem) :]

        return _PART.sub(replace, name)

    def _is_known(self, part: str) -> bool:
        return MASK not in part and (
            part in OWN_WORDS or part in self._tags or self._source.has(part)
        )

    def _number(self, part: str) -> str:
        return f"{MASK}{self._numbers.setdefault(part, len(self._numbers) + 1)}"

    def of_job(self, name: str, kind: int, has_generated_code: bool) -> str:
        """Code made from text can give a function any name, and is not told from a package's."""
        if has_generated_code and _IDENTIFIER.fullmatch(name):
            return self.masked(name)
        if kind in _NAMED_AFTER_CODE and _CODE_NAME.fullmatch(name):
            return name
        if kind == JobKind.INPUT and _VIEWPORT_INPUT.fullmatch(name):
            return name
        if kind == JobKind.INPUT and (key := _TYPED_KEY.match(name)):
            # Numbers would show which letters of a password are the same.
            return f"{key[1]} {MASK}{self.masked(name[key.end() :])}"
        return self.masked(name)
