"""The scenarios as a course. A lesson's title is the comment on its first line."""

from enum import StrEnum, auto
from typing import NamedTuple

from evtui.source.files import scenarios
from evtui.trace.schema import Source

_CHAPTER_STARTS = {
    "call-stack": "Stack and timers",
    "executor": "Promises",
    "await": "Async functions",
    "next-tick": "Node's loop",
    "poll-waits": "I/O in Node",
    "clicks": "The browser",
    "blocking": "Slow and flaky",
}


class Achievement(StrEnum):
    """From the least to the greatest."""

    FINISHED = auto()
    PREDICTED = auto()


Progress = dict[str, Achievement]
"""The greatest, for each lesson that has one."""


class Lesson(NamedTuple):
    name: str
    chapter: str
    source: Source

    @property
    def title(self) -> str:
        comment = self.source.text.partition("\n")[0]
        return comment.removeprefix("// ").removeprefix("<!-- ").removesuffix(" -->")


def lessons() -> list[Lesson]:
    found, chapter = [], ""
    for name, path in scenarios().items():
        chapter = _CHAPTER_STARTS.get(name, chapter)
        found.append(Lesson(name, chapter, Source(path.name, path.read_text("utf-8"))))
    return found


def chapters() -> dict[str, list[Lesson]]:
    found: dict[str, list[Lesson]] = {}
    for lesson in lessons():
        found.setdefault(lesson.chapter, []).append(lesson)
    return found
