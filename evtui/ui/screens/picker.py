"""Chooses a scenario, an empty buffer, or text that was left unsaved."""

from collections.abc import Iterator

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import OptionList, Static

from evtui.debugger.drafts import Draft, left_drafts
from evtui.source.files import scenarios
from evtui.trace.kinds import STDIN
from evtui.trace.schema import Source
from evtui.ui.listing import Listing
from evtui.ui.palette import style
from evtui.ui.screens.dialogs import Chooser

LONGEST_PREVIEW = 5_000
_EMPTY = "+  Paste or type a program"
_EMPTY_PREVIEW = "// An empty buffer, for a script or a page.\n// To open a file: evtui FILE"


class PickerScreen(Chooser[str | Draft]):
    """Returns a draft, or a scenario's name, which is empty for the buffer."""

    def __init__(self, open_draft: Draft | None) -> None:
        self._sources = {
            name: Source(path.name, path.read_text("utf-8")) for name, path in scenarios().items()
        }
        self._drafts = {
            draft: Source(STDIN, text)
            for draft, text in left_drafts()
            if not (open_draft and open_draft.path == draft.path)
        }
        self._preview = Static(id="preview")
        super().__init__("evtui: the event loop, step by step", self._matching, verb="opens")

    def _matching(self, text: str) -> Iterator[tuple[str, str | Draft]]:
        """Those whose name holds the text come first."""
        wanted = text.casefold()
        for draft, source in self._drafts.items():
            if wanted in f"unsaved {source.text}".casefold():
                yield f"↺  Unsaved: {' '.join(source.text[:200].split())}", draft
        if wanted in _EMPTY.casefold():
            yield _EMPTY, ""
        numbered = list(enumerate(self._sources, 1))
        for number, name in sorted(numbered, key=lambda each: wanted not in each[1]):
            if wanted in f"{name} {self._sources[name].text}".casefold():
                yield f"{number:<2} {name}", name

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
