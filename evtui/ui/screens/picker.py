"""Chooses a lesson, an empty buffer, or text or a trace that was left unsaved."""

from collections.abc import Iterator

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import OptionList, Static

from evtui.debugger.drafts import Draft, left_drafts
from evtui.debugger.progress import read_progress
from evtui.debugger.rescued_traces import MOST_KEPT, RescuedTrace, left_traces
from evtui.source.course import Lesson, chapters
from evtui.trace.kinds import STDIN
from evtui.trace.schema import Source
from evtui.ui.listing import Listing
from evtui.ui.palette import style
from evtui.ui.screens.dialogs import Chooser
from evtui.wording.lessons import chapter_heading, progress_mark
from evtui.wording.rescuing import rescued_preview, rescued_title

LONGEST_PREVIEW = 5_000
_EMPTY = "+  Paste or type a program"
_EMPTY_PREVIEW = "// An empty buffer, for a script or a page.\n// To open a file: evtui FILE"


def _draft_title(draft: Draft, text: str) -> str:
    if isinstance(draft, RescuedTrace):
        return rescued_title(draft.path)
    return f"Unsaved: {' '.join(text[:200].split())}"


class PickerScreen(Chooser[str | Draft]):
    """Returns a draft, or a lesson's name, which is empty for the buffer."""

    def __init__(self, open_draft: Draft | None) -> None:
        self._chapters, self._progress = chapters(), read_progress()
        self._lessons = [lesson for lessons in self._chapters.values() for lesson in lessons]
        self._sources = {lesson.name: lesson.source for lesson in self._lessons}
        traces = [(each, rescued_preview(each.path, at, MOST_KEPT)) for each, at in left_traces()]
        self._drafts = {
            draft: Source(STDIN, text)
            for draft, text in (*traces, *left_drafts())
            if not (open_draft and open_draft.path == draft.path)
        }
        self._preview = Static(id="preview")
        super().__init__("evtui: the event loop, step by step", self._matching, verb="opens")

    def _matching(self, text: str) -> Iterator[tuple[str, str | Draft]]:
        """Lessons whose name or title holds the text come first."""
        wanted = text.casefold()
        for draft, source in self._drafts.items():
            if wanted in f"unsaved {source.text}".casefold():
                yield f"↺  {_draft_title(draft, source.text)}", draft
        if wanted in _EMPTY.casefold():
            yield _EMPTY, ""
        if not wanted:
            for chapter, lessons in self._chapters.items():
                yield chapter_heading(chapter, lessons, self._progress), self._next_of(lessons).name
                yield from map(self._choice, lessons)
            return
        for lesson in sorted(
            self._lessons,
            key=lambda each: (wanted not in each.name, wanted not in each.title.casefold()),
        ):
            if wanted in f"{lesson.name} {lesson.source.text}".casefold():
                yield self._choice(lesson)

    def _choice(self, lesson: Lesson) -> tuple[str, str]:
        return f"{progress_mark(lesson, self._progress)} {lesson.title}", lesson.name

    def _next_of(self, lessons: list[Lesson]) -> Lesson:
        return next((each for each in lessons if each.name not in self._progress), lessons[0])

    def on_mount(self) -> None:
        """Someone who has begun the course finds their place, unless there is text to recover."""
        if self._progress and not self._drafts:
            self.options.highlighted = self.choices.index(
                self._choice(self._next_of(self._lessons))
            )

    def compose_list(self) -> ComposeResult:
        yield Horizontal(self.options, self._preview)

    def on_option_list_option_highlighted(self, _: OptionList.OptionHighlighted) -> None:
        index = self.options.highlighted
        name = "" if index is None else self.choices[index][1]
        source = self._drafts[name] if isinstance(name, Draft) else self._sources.get(name)
        file, code = source or ("empty.js", _EMPTY_PREVIEW)
        listing = Listing(Source(file, code[:LONGEST_PREVIEW]))
        while listing.lex_some():
            pass
        preview = Text(no_wrap=True, overflow="ellipsis")
        for number, line in enumerate(listing.lines, 1):
            for text, roles in listing.spans(number, 0, len(line), ""):
                preview.append(text, style(self.app.theme, roles))
            preview.append("\n")
        self._preview.update(preview)
